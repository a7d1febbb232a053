import numpy as np

from dragoman.audio import RATE_HZ
from dragoman.teach.evaluation.microphone import until_speech_ends


def test_closing_silence_gives_the_interpreter_no_head_start(say):
    speech = say("The doctor will see you now.")
    kept = until_speech_ends(np.pad(speech, (0, 3 * RATE_HZ)))
    assert abs(len(kept) - len(speech)) < 0.7 * RATE_HZ
