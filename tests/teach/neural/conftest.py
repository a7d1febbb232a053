from types import SimpleNamespace

import pytest

from tests.teach.neural import toy


@pytest.fixture(scope="session")
def taught(tmp_path_factory):
    """A pack whose build was stopped half way, and then went on."""
    pytest.importorskip("torch")
    lessons = toy.lessons_of(tmp_path_factory.mktemp("neural") / "pack", toy.sentences())
    stopped, resumed = [], []

    def stop(stage, fraction, **figures):
        stopped.append((stage, fraction, figures))
        if fraction > 0.3:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dragoman.teach.neural.plan.MOST_EPOCHS", 14)
        with pytest.raises(KeyboardInterrupt):
            toy.build(lessons, report=stop)
        scores = toy.build(lessons, report=lambda *told, **figures: resumed.append((*told, figures)))
    pack = lessons.pack
    return SimpleNamespace(
        pack=pack, folder=pack.learned("neural"), scores=scores, stopped=stopped, resumed=resumed
    )
