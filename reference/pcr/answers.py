"""The PCR lesson's short and written questions, with their answers."""

from ridgeline.authoring import choice, number, written

QUESTIONS = [
    number(
        "answer_components_for_90_percent",
        points=1,
        prompt=(
            "What is the smallest number of components that together hold at least 90% of the "
            "variance of Credit's eleven standardized predictors? Give a whole number."
        ),
        answer=8,
        within=0,
    ),
    choice(
        "answer_leader_of_tenth_direction",
        points=1,
        prompt=(
            "Which predictor has the entry of largest size, ignoring sign, in Credit's tenth "
            "principal direction?"
        ),
        options=["age", "income", "limit", "student"],
        answer="income",
    ),
    written(
        "why_error_drops_late",
        prompt=(
            "Credit's tenth component holds only 2.4% of the predictors' variance, yet adding it "
            "removes most of the held-out error. In three or four sentences, explain how that can "
            "be. Say what the tenth direction measures (look at the signs of its three largest "
            "entries), and what this means for how to choose `k`."
        ),
        rubric={
            "You explain that components are ranked by the predictors' variance without using "
            "the response, so a small one can predict well.": 1,
            "You read the tenth direction as a contrast: Income against Limit and Rating.": 1,
            "You conclude that k should be chosen by held-out error, not by explained variance.": 1,
        },
        model_answer=(
            "PCA never sees Balance, so a component's rank says how much the predictors vary along "
            "it, not how useful it is. The tenth direction sets Income (0.84) against Limit and "
            "Rating (about -0.38 each): it measures how high a customer's income is for their "
            "credit limit. The three columns move together, so this contrast varies little, but "
            "Balance depends strongly on it, just as the sheep's feed depended on their gain. "
            "A threshold on explained variance would drop it, so k should be chosen by "
            "cross-validated error."
        ),
    ),
    written(
        "why_measure_every_column",
        prompt=(
            'A colleague says: "PCR with three components predicts mpg well, so from now on we '
            'need only take three measurements of each car." In two or three sentences, say what '
            "is wrong with this, and which method from the course would suit their aim better."
        ),
        rubric={
            "You explain that each component mixes all ten columns, so all must be measured.": 1,
            "You name a method that drops predictors, such as the lasso, and say that it does.": 1,
        },
        model_answer=(
            "Each score is a weighted sum of all ten standardized columns, so even one component "
            "needs all ten measurements, and none of the weights in w is zero. PCR reduces the "
            "number of slopes to estimate, not the number of variables. The lasso suits the aim "
            "better, because it sets some weights exactly to zero and those columns need not be "
            "measured."
        ),
    ),
]
