from reference.basics import solution

from ridgeline.authoring import mistake


@mistake(solution.evens, "You keep the odd numbers. What is the remainder of an even one?")
def odds_kept(numbers):
    return [number for number in numbers if number % 2]


@mistake(solution.scores, "Which of the two divides by the number of guesses?")
def scores_confused(truth, guess):
    return solution.scores(guess, truth)


@mistake(solution.summary, "Which column holds the lowest price?")
def columns_confused(sales):
    return solution.summary(sales).set_axis(["high", "low"], axis=1)
