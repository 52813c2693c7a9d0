"""Terms in plain words, for someone who knows only variance and correlation. Each holds under dependence."""

GLOSSARY: dict[str, str] = {
    "Input and output": "A model turns uncertain inputs, x₁, x₂ and so on, into one uncertain output, Y.",
    "Share": "A part of the variance of Y, as a fraction of the whole.",
    "Explained variance": "How far the variance of Y falls, on average, once you know some of the inputs.",
    "Shapley effect": (
        "Learn the inputs one by one: the share that this one removes in its turn, averaged over every order."
    ),
    "First-order index": "The share that goes, on average, if this is the only input that you know.",
    "Total index": "The share that stays, on average, if this is the only input that you do not know.",
    "Sobol' indices": "The first-order and the total index. Unlike Shapley effects, they need not sum to 1.",
    "Interaction": "The effect of one input on Y changes with the value of another.",
    "Dependence": "Knowing one input says something about another. Correlation is one kind.",
    "Marginal": "The distribution of one input, taken by itself.",
    "Copula": "How inputs move together, apart from each one's own distribution: the pattern of their ranks.",
    "Kendall's τ": "How often two inputs move the same way, less how often they do not.",
    "Freezing cost": "The mean squared error, over the variance of Y, of holding an input at one value.",
    "SHAP": "It shares out one prediction among the inputs, where Shapley effects share out the variance.",
}

#: Short enough to stand under a chart. "It" is an input.
IN_BRIEF: dict[str, str] = {
    "Shapley": "Its fair share of variance; shares sum to 100%",
    "First-order": "Variance removed, on average, by knowing it alone",
    "Total": "Variance left when all other inputs are known",
    "Copula": "How inputs move together, whatever their own distributions",
}
