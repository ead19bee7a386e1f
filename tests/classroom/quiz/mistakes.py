from grader import mistake


@mistake("centre", hint="You add the mean. Subtract it.")
def added(x):
    return x + x.mean()


@mistake("norm", hint="This is the squared length. Take the square root.")
def squared(x):
    return float((x**2).sum())
