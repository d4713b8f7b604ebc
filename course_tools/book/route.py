"""Where the buttons at the foot of a lesson lead. The sidebar's order would leave the core path."""

import itertools
import json
import posixpath
import re

from course_tools.book import contents
from course_tools.book.contents import Lesson


def following(lesson: Lesson, lessons: list[Lesson]) -> Lesson | None:
    """The first lesson that its own "Next" names."""
    ending = "".join(json.loads(contents.read(lesson.path))["cells"][-1]["source"])
    links = re.findall(r"\]\(([\w./-]+\.ipynb)", ending.partition("**Next")[2])
    paths = [posixpath.normpath(posixpath.join(posixpath.dirname(lesson.path), link)) for link in links]
    named = [other for path in paths for other in lessons if other.path == path]
    return named[0] if named else None


def preceding(lesson: Lesson, lessons: list[Lesson]) -> Lesson | None:
    """The lesson before it on the core path, if it is on that path."""
    core = [other for other in lessons if other.core]
    return next((before for before, after in itertools.pairwise(core) if after == lesson), None)
