import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from dragoman.errors import InputError, ModelError, Unavailable
from dragoman.models import download
from dragoman.models.catalogue import catalogue
from dragoman.models.choice import Chooser, Standing
from dragoman.models.store import Store
from dragoman.storage import home
from dragoman.translate.neural import NeuralModel
from tests.models import checkpoints
from tests.models.hub import install

NAME = "opus-mt-en-fr"
MODEL = catalogue().model(NAME)
FILES = ["config.json", "vocab.json", "source.spm", "model.safetensors"]


@pytest.fixture
def served(hub):
    return checkpoints.marian(hub.folder(NAME))


def failure(match, store=None, model=MODEL):
    """It is one line, is no reason to settle for a lesser model, and leaves no part of a model behind."""
    store = store or Store()
    with pytest.raises(ModelError, match=match) as caught:
        store.obtain(model)
    assert not isinstance(caught.value, Unavailable)
    assert model.name in str(caught.value) and "\n" not in str(caught.value)
    assert [path.name for path in store.folder.iterdir()] == [".downloads"]


def stored(but=None):
    files = (path for path in home().glob("models/**/*") if path.is_file() and path.parent.name != but)
    found = {path.name for path in files if path.suffix != ".lock"}
    return found | {path.name for path in home().glob(f"models/.downloads/{but}/*")}


def obtain_in_another_process(prelude):
    script = (
        "from dragoman.models import catalogue, convert, store\n"
        f"{prelude}\nstore.Store().obtain(catalogue.catalogue().model({NAME!r}))"
    )
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_only_the_needed_files_are_fetched_and_only_the_converted_model_is_kept(hub, served):
    seen = []
    folder = install(NAME, Store(progress=lambda *report: seen.append(report)))
    assert hub.fetched() == FILES
    size = (served / "model.safetensors").stat().st_size
    assert seen[-1] == (NAME, size, size)
    assert not list(folder.parent.rglob("*.safetensors"))


def test_the_hub_learns_nothing_but_which_files_are_wanted(hub, served, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    install(NAME)
    for _, path, headers in hub.requests:
        assert path.startswith(f"/{MODEL.repo}/resolve/")
        assert "authorization" not in map(str.lower, headers)
        agent = {key.lower(): value for key, value in headers.items()}["user-agent"]
        assert {part.split("/")[0] for part in agent.split("; ")} <= {"unknown", "hf_hub", "python"}


def test_two_at_once_fetch_a_model_once(hub, served):
    with ThreadPoolExecutor() as pool:
        list(pool.map(install, [NAME, NAME]))
    assert hub.fetched() == FILES


def test_a_cut_download_goes_on_from_the_last_whole_file(hub, served, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    hub.spoil = lambda name, body: body[:1000] if name == "model.safetensors" else body
    failure("broke off; run this again")
    hub.spoil, hub.requests = lambda name, body: body, []
    NeuralModel(install(NAME))
    assert hub.fetched() == ["model.safetensors"]


def test_one_flipped_bit_in_the_weights_is_noticed(hub, served, monkeypatch):
    monkeypatch.setattr(download, "LARGE_BYTES", 100_000)
    hub.spoil = lambda name, body: body[:-1] + bytes([body[-1] ^ (name == "model.safetensors")])
    failure("arrived damaged")
    hub.spoil = lambda name, body: body
    NeuralModel(install(NAME))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("kept", [0.01, 0.5])
def test_a_damaged_file_is_fetched_again_next_time(served, name, kept):
    whole = (served / name).read_bytes()
    (served / name).write_bytes(whole[: int(len(whole) * kept)])
    failure("damaged .*; run this again")
    (served / name).write_bytes(whole)
    NeuralModel(install(NAME))


@pytest.mark.parametrize("suffix", [".onnx", ".onnx.json"])
def test_a_damaged_voice_is_not_installed(hub, suffix):
    voice = catalogue().model("fr_FR-siwis-medium")
    checkpoints.piper(path := hub.folder(voice.name) / voice.files[-1], "fr")
    os.truncate(path.with_suffix(suffix), 500)
    failure("damaged", model=voice)


def test_a_process_killed_while_converting_is_finished_by_the_next_without_the_hub(hub, served):
    killed = obtain_in_another_process("import os; convert._copy_pieces = lambda *_: os._exit(9)")
    assert killed.returncode == 9
    assert list(home().glob("models/.*.partial"))
    assert not Store().has(MODEL) and not list(home().glob("models/.*.partial"))
    hub.requests = []
    NeuralModel(install(NAME))
    assert not hub.requests and not stored(but=NAME)


def test_a_process_killed_after_converting_does_not_leave_its_download(served):
    prelude = (
        "import os, shutil; rmtree = shutil.rmtree\n"
        f"shutil.rmtree = lambda path, **more: os._exit(9) if path.name == {NAME!r} else rmtree(path, **more)"
    )
    assert obtain_in_another_process(prelude).returncode == 9 and stored(but=NAME)
    assert Store().has(MODEL) and not stored(but=NAME)


def test_a_process_killed_while_fetching_leaves_only_whole_files_and_those_for_a_week(served, monkeypatch):
    prelude = (
        "import os; from dragoman.models import download\n"
        "download._is_intact = lambda path, _: path.suffix != '.safetensors' or os._exit(9)"
    )
    assert obtain_in_another_process(prelude).returncode == 9 and "model.safetensors" in stored()
    assert not Store().has(MODEL) and stored() == set(FILES[:-1])
    monkeypatch.setattr("dragoman.models.store.RESUME_S", -1)
    assert not Store().has(MODEL) and not stored()


def test_an_installation_that_is_under_way_is_not_tidied_away(served, monkeypatch):
    monkeypatch.setattr("dragoman.models.store.RESUME_S", -1)
    NeuralModel(install(NAME, Store(progress=lambda *_: Store())))


def test_a_disk_too_full_is_refused_before_the_download(hub, served, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        failure("No space left.*make room")
    assert not hub.fetched()
    NeuralModel(install(NAME))


@pytest.mark.parametrize("stage", ["download", "conversion"])
def test_a_disk_that_fills_up_is_named(hub, served, stage):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    store = Store(hub.root if stage == "conversion" else None)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        failure("cannot be saved in .*make room", store)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert stored() <= set(FILES[:-1])
    NeuralModel(install(NAME, store))


@pytest.mark.parametrize("zipped", [True, False])
def test_a_pickle_that_would_run_code_is_refused(served, tmp_path, zipped):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (served / "model.safetensors").unlink()
    if zipped:
        with zipfile.ZipFile(served / "pytorch_model.bin", "w") as archive:
            archive.writestr("archive/data.pkl", pickle.dumps({"weight": Trap()}))
    else:
        (served / "pytorch_model.bin").write_bytes(pickle.dumps(Trap()))
    failure("more than weights .*mkdir")
    assert not (tmp_path / "ran").exists()


def test_separate_vocabularies_are_refused_not_misread(served):
    config = json.loads((served / "config.json").read_text())
    (served / "config.json").write_text(json.dumps(config | {"share_encoder_decoder_embeddings": False}))
    failure("separate vocabularies")


def test_with_no_network_a_first_start_knocks_once_and_says_what_to_do(hub, monkeypatch):
    knocks, connect = [], socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda *call: knocks.append(call) or connect(*call))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        chooser = Chooser(Store())
        assert chooser.take(chooser.voices("fr"), "speaking French")[0].name == "espeak-fr"
        with pytest.raises(Unavailable, match=r"whisper-small.*\(no connection\).*--models FOLDER"):
            chooser.take(chooser.recognisers("en"), "hearing English")
    assert len(knocks) == 1


def test_a_sign_in_page_is_not_taken_for_a_model(hub):
    hub.status = 200
    assert not Store().obtain(MODEL)
    assert "sign-in page" in Store().refusal(MODEL)


def test_a_refused_model_is_named_with_its_substitute_and_the_next_start_is_offline(hub, caplog):
    checkpoints.m2m100(hub.folder("m2m100"))

    def start(**options):
        hub.requests = []
        caplog.clear()
        chooser = Chooser(Store(**options))
        return chooser.take(chooser.translators("en", "fr"), "English to French")[0].name

    told = "English to French: using m2m100; could not get opus-mt-en-fr (the hub answered 404)"
    assert start() == "m2m100" and told in caplog.messages
    checkpoints.marian(hub.folder(NAME))
    assert start() == "m2m100" and told in caplog.messages and not hub.requests
    assert start(retry=True) == NAME and told not in caplog.messages
    assert start(retry=True) == NAME and not hub.requests


@pytest.mark.parametrize(("status", "retry"), [(503, True), (429, True), (403, False)])
def test_a_model_missed_in_an_outage_is_said_to_be_worth_another_try(hub, served, caplog, status, retry):
    def start(**options):
        chooser = Chooser(Store(**options))
        ranked = [model for model in chooser.translators("en", "fr") if model.name != "t5-small"]
        chooser.take(ranked, "English to French")
        return chooser.standing(ranked)

    checkpoints.m2m100(hub.folder("m2m100"))
    install("m2m100")
    hub.status = status
    start()
    hub.status, hub.requests = None, []
    caplog.clear()
    standing = start()
    assert (standing.model, standing.retry) == ("m2m100", (NAME,) * retry) and not hub.requests
    assert ("languages add" in caplog.text) == retry
    assert start(retry=True) == Standing("ready", NAME, {})


def test_a_model_comes_ready_from_another_store_unless_a_bit_has_flipped(hub, served, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    weights = install(NAME).rename(stick / NAME) / "model.bin"
    whole = weights.read_bytes()
    weights.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    failure("model.bin is damaged", Store(stick))
    weights.write_bytes(whole)
    NeuralModel(install(NAME, Store(stick)))


def test_a_model_that_the_hub_only_half_has_is_not_fetched(hub, served):
    (served / "model.safetensors").unlink()
    assert not Store().obtain(MODEL)
    assert not hub.fetched()


@pytest.mark.parametrize("place", [f"Helsinki-NLP/{NAME}", NAME])
def test_a_model_comes_from_a_folder_which_is_left_as_it_was(hub, tmp_path, place):
    files = checkpoints.marian(tmp_path / "stick" / place)
    before = sorted(files.iterdir())
    NeuralModel(install(NAME, Store(tmp_path / "stick")))
    assert sorted(files.iterdir()) == before and not hub.requests


def test_a_folder_without_the_weights_says_what_it_lacks(hub, served):
    (served / "model.safetensors").unlink()
    failure("neither model.safetensors nor pytorch_model.bin.*copy them again", Store(hub.root))


def test_a_mistyped_folder_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no folder of models"):
        Store(tmp_path / "stik")


def test_a_removed_model_is_gone_even_after_an_interrupted_removal(served):
    folder = install(NAME)
    shutil.copytree(folder, folder.with_name(f".{NAME}.removed.partial"))
    Store().remove(MODEL)
    assert [path.name for path in folder.parent.iterdir()] == [".downloads"]
