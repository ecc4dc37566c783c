"""Runs GEPA on the trial that standard input describes, and prints the system message that it returns."""

import json
import sys
import urllib.request

import gepa
from gepa.adapters.default_adapter.default_adapter import EvaluationResult

MINIBATCH = 3
PROPOSALS = 15

trial = json.load(sys.stdin)
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def chat(prompt: str | list[dict[str, str]]) -> str:
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    body = json.dumps({"model": trial["model"], "messages": messages}).encode()
    with opener.open(trial["url"] + "/chat/completions", body) as response:
        return json.load(response)["choices"][0]["message"]["content"]


def evaluate(case: dict[str, str], reply: str) -> EvaluationResult:
    expected = case["expected"]
    if reply == expected:
        return EvaluationResult(1.0, "Right.")
    score = 0.0
    if trial["evaluation"] == "json_fields":
        wanted, given = json.loads(expected), json.loads(reply)
        score = sum(given.get(name) == value for name, value in wanted.items()) / len(wanted)
    return EvaluationResult(score, f"Wrong. Expected: {expected}")


class Silent:
    def log(self, message: str) -> None:
        pass


# GEPA's FAQ: half the cases validate unless there are over 200, and the budget should pay for 15 proposals.
half = len(trial["cases"]) // 2
train, validation = trial["cases"][:half], trial["cases"][half:]
result = gepa.optimize(
    seed_candidate={"system_prompt": trial["system"]},
    trainset=train,
    valset=validation,
    task_lm=chat,
    reflection_lm=chat,
    evaluator=evaluate,
    max_metric_calls=len(validation) + PROPOSALS * (MINIBATCH + len(validation)),
    seed=trial["seed"],
    logger=Silent(),
    use_wandb=False,
    use_mlflow=False,
)
print(json.dumps(result.best_candidate["system_prompt"]))
