"""The multicollinearity set's reading and written questions, with their answers."""

from ridgeline.authoring import number, written

QUESTIONS = [
    written(
        "why_weights_swing",
        prompt=(
            "Why can one changed cell halve two weights, while R² hardly moves? Then say which "
            "new car the model with `disp3` would predict badly: one whose `disp` and `disp3` "
            "agree as closely as usual, or one where they differ by 5. Use the table's weights "
            "to say roughly how badly. Four or five sentences are enough."
        ),
        rubric={
            "Explains that the data fix the sum of the two weights, and so the fitted values.": 1,
            "Explains that the split rests on tiny differences, which one cell can dominate.": 1,
            "Picks the car whose columns differ by 5, and puts the error at about 20 mpg.": 1,
        },
        model_answer=(
            "The columns are almost equal, so raising one weight and lowering the other by the "
            "same amount barely changes the fitted values or R²: the data fix only the sum. The "
            "split is learned from the columns' differences, of about 0.1, and the changed cell "
            "adds a difference of 1.6 that outweighs all the rest. For a car whose columns "
            "agree, the two weights still cancel. If they differ by 5, the prediction moves by "
            "about 5 × 4.33, or 22 mpg, which is as much as a typical car's whole economy."
        ),
    ),
    number(
        "answer_largest_vif",
        points=1,
        prompt=(
            "What is the largest variance inflation factor among the ten columns of `X_cars`? "
            "Give it to one decimal place."
        ),
        answer=21.6202,
        within=0.06,
    ),
    number(
        "answer_condition_without_bsa",
        points=1,
        prompt=(
            "Leave `BSA` out of the six blood-pressure predictors. What is the condition number "
            "of the other five, standardized? Give it to two decimal places."
        ),
        answer=3.8576,
        within=0.006,
    ),
    written(
        "why_pairs_are_not_enough",
        prompt=(
            'A colleague proposes a rule: "If no two predictors have a correlation above 0.7, '
            'there is no multicollinearity." Use a result from this lesson to show that the '
            "rule is unsafe. What would you compute instead, and why does it see more? Three or "
            "four sentences are enough."
        ),
        rubric={
            "Gives a case with modest correlations but strong dependence, such as the average.": 1,
            "Proposes VIFs or the condition number, since they weigh all the columns at once.": 1,
        },
        model_answer=(
            "The column that averages three independent ones has a correlation of only about "
            "0.58 with each, so it passes the rule, yet the Gram matrix is singular. A "
            "correlation sees two columns at a time, and a dependence may involve many. I would "
            "compute the VIFs, since each regresses one column on all the others together. The "
            "condition number of the standardized columns would show the flat direction too."
        ),
    ),
]
