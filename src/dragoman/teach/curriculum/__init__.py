"""What to ask volunteers next, and the pack's files that are made from their answers."""

from dragoman.teach.curriculum.answering import answer, earlier_answers, find_prompt
from dragoman.teach.curriculum.asking import coverage, next_prompts
from dragoman.teach.curriculum.prompt import STAGES, Coverage, Prompt
from dragoman.teach.curriculum.publishing import Published, publish
from dragoman.teach.curriculum.recording import RecordingPrompt, recording_prompts

__all__ = [
    "STAGES",
    "Coverage",
    "Prompt",
    "Published",
    "RecordingPrompt",
    "answer",
    "coverage",
    "earlier_answers",
    "find_prompt",
    "next_prompts",
    "publish",
    "recording_prompts",
]
