"""The lessons, in the order of the talk: each one's address, and its title in the menu.

A lesson's module is named as its address, with _ for -, and has a function ``show(page)``.
"""

LESSONS = {
    "anova": "The ANOVA",
    "sobol-indices": "Sobol' indices",
    "pick-freeze": "Pick and freeze",
    "shapley-value": "Splitting 15 million dollars",
    "independent-inputs": "Shapley effects, independent inputs",
    "what-breaks": "What dependence breaks",
    "dependent-inputs": "Shapley effects, dependent inputs",
    "linear-gaussian": "Linear Gaussian",
    "turtles": "Three kinds of turtle",
    "two-inputs": "Two inputs",
    "which-number": "Which number answers my question?",
    "draw": "Draw the dependence",
}
