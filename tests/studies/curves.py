from shapley_core.results.sweeps import sweep_of


def whole_curve(parameter):
    return sweep_of({value: parameter.point(value) for value in parameter.grid(41)})
