"""Times the pages of `ridgeline serve`, in seconds of the server's CPU."""

import json
import re
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import psutil

from benchmarks.marking import serving

_ROUNDS = 3


def time_pages(ridgeline: Path, course: Path, name: str, student: str) -> dict[str, str]:
    """Each page just after a grade has changed, and when it is opened again. The best of three."""
    with serving([ridgeline, "serve", "--port", "0"], course) as (address, server):
        process, base = psutil.Process(server.pid), f"{address}sets/{name}/"
        headers = {"Origin": address.rsplit("/", 2)[0]}

        def get(url: str, form: dict[str, object] | None = None) -> str:
            with urlopen(
                Request(url, urlencode(form).encode() if form else None, headers)
            ) as reply:
                return reply.read().decode()

        def cost(url: str) -> float:
            before = sum(process.cpu_times()[:2])
            get(url)
            return sum(process.cpu_times()[:2]) - before

        count = re.findall(r'href="(students\?count=\w+)', get(f"{base}class"))[0]
        question = json.loads(get(f"{base}mark/question"))
        answer = f"{question['name']}/{question['groups'][0]['id']}"
        own = f"{base}student?who={student}"
        urls = {
            "Course": address,
            "Grade": f"{base}grade",
            "Review": f"{base}review",
            "Mark": f"{base}mark/",
            "Mark, its list of answers": f"{base}mark/question",
            "Mark, an answer": f"{base}mark/answers/{answer}",
            "Students": f"{base}students",
            "Students, a search": f"{base}students?q={student}",
            "Student": own,
            "Student's notebook": f"{base}notebook?who={student}&attempt=1",
            "Class": f"{base}class",
            "Class, a count's students": base + count,
            "Export": f"{base}export",
            "A set's next step": f"{base}step",
        }
        figures = {}
        for label, url in urls.items():
            costs = []
            for days in range(_ROUNDS):
                get(f"{own}&do=extend", {"days": days + 1})
                costs.append((cost(url), cost(url)))
            changed, again = map(min, zip(*costs))
            figures[label] = f"{changed:.2f} s after a change, {again:.2f} s again"
    return figures
