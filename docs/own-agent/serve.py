# Serves an agent's tasks from Python, one at a time; run it in several threads for more. First register the agent:
#   mazda add-agent support --process --system "Answer the ticket."
import json, os, time, urllib.error, urllib.request, uuid

from my_agent import answer  # yours: (messages, tools) -> output

TASKS = os.environ["MAZDA_URL"] + "/v1/agents/support/tasks"
HEADERS = {"Authorization": "Bearer " + os.environ["MAZDA_TOKEN"], "Content-Type": "application/json"}
PROCESS = str(uuid.uuid4())


def post(path, body):
    request = urllib.request.Request(TASKS + path, json.dumps(body).encode(), HEADERS)
    with urllib.request.urlopen(request, timeout=60) as response:
        return json.load(response)


def carry_out(task):
    try:
        output = answer(task["messages"], task["wrapper"]["toolset"])
        return {"output": output, "score": float(output == task["case"]["expected"])}
    except Exception as error:
        return {"error": repr(error)[:2000]}


while True:
    try:
        if task := post("/lease", {"process": PROCESS})["task"]:
            post(f"/{task['id']}/result", carry_out(task))
    except OSError as error:
        print(error.read().decode() if isinstance(error, urllib.error.HTTPError) else error)
        time.sleep(1)
