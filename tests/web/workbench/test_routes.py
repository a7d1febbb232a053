import io
import re
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.clients import Device, running
from dragoman import Engines, Speech, write_wav
from dragoman.audio import RATE_HZ, pcm16
from dragoman.packs import Shelf
from dragoman.teach import listening
from dragoman.teach.workshop import new_pack
from dragoman.web import limits
from dragoman.web.app import STATIC
from dragoman.web.devices import Invitation
from dragoman.web.guard import COOKIE
from dragoman.web.server import Server
from tests.models import checkpoints

API, PACK = "/api/teach", "/api/teach/packs/qaa"
HOST_ONLY = {
    *("PUT /packs", "GET /saved-turns", "GET /saved-turns/table", "DELETE /saved-turns"),
    *("POST details", "POST people/withdraw", "DELETE prompts/{id}", "DELETE recordings/{id}"),
    *("PUT import", "PUT import/documents", "POST import/saved-turns", "GET export", "GET pack"),
    *("GET piper", "PUT piper", "PUT evaluate", "GET evaluate/page", "POST install", "POST restore"),
}


def routes(host):
    paths = host.get(f"{API}/openapi.json").json["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def refused(device, host, status):
    def call(method, path):
        return device.request(method, API + re.sub(r"\{(id|task)\}", "1", path).replace("{tag}", "qaa"))

    found = (route for route in routes(host) if call(*route).status == status)
    return {f"{method} {path.replace('/packs/{tag}/', '')}" for method, path in found}


def ended(host, task="build"):
    while (run := host.get(f"{PACK}/runs/{task}").json)["state"] in ("running", "stopping"):
        time.sleep(0.15)
    return run


def test_the_server_starts_without_the_workbench():
    code = "import sys, dragoman.web.server; sys.exit('dragoman.teach' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_only_the_host_destroys_installs_or_takes_data_away(host, staff, tolu):
    assert refused(staff, host, 403) == HOST_ONLY
    assert staff.post(f"{PACK}/build", {"start_from": "some/folder"}).status == 403


def test_a_patients_device_and_an_unpaired_one_get_nothing(server, host, phone, tolu):
    assert len(refused(phone, host, 401)) == len(routes(host))
    _, secret = server.app.state.clinic.devices.pair(Invitation("a visit", "", 0))
    phone.headers["Cookie"] = f"{COOKIE}={secret}"
    assert len(refused(phone, host, 403)) == len(routes(host))


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ({"tag": "../x"}, "not a language's code"),
        ({"tag": "QAA"}, "already"),
        ({"source": "xx"}, "unknown language"),
    ],
)
def test_a_language_that_cannot_be_begun_leaves_nothing(host, tolu, own_home, new, cause):
    assert cause in host.post(f"{API}/packs", {"tag": "qab", "source": "en"} | new).json["detail"]
    assert [path.name for path in (own_home / "teaching").glob("[!.]*")] == ["qaa"]


def test_consent_is_neither_inherited_by_a_namesake_nor_moved_to_another_licence(host, tolu):
    assert (
        "here already"
        in host.post(f"{PACK}/people", {"name": "one", "new": True, "words": True}).json["detail"]
    )
    assert host.post(f"{PACK}/details", {"licence": "CC-BY-NC-4.0"}).status == 204
    assert "agreed to the licence" in host.post(f"{PACK}/details", {"licence": "CC0-1.0"}).json["detail"]


def test_volunteers_at_once_get_different_prompts_and_lose_no_answer(host, tolu):
    def work(name):
        host.post(f"{PACK}/people", {"name": name, "words": True})
        for turn in range(3):
            prompt = host.post(f"{PACK}/prompts", {"author": name}).json["prompt"]
            text = " ".join([name, "la" * (turn + 1), *prompt["slots"]])
            assert (
                host.post(f"{PACK}/answers", {"prompt": prompt["id"], "author": name, "text": text}).status
                == 204
            )

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, ["One", "Two", "Three"]))
    assert len({pair.prompt for pair in tolu.pairs(prompted=True)}) == 9


def test_an_import_names_bad_rows_by_the_users_own_file_and_leaves_no_copy(host, tolu, own_home):
    reply = host.request(
        "PUT", f"{PACK}/import?name=my+list.csv", b"English;Tolu\nGood day.;Sali bo.\nThanks.;\n"
    ).json
    assert sum(reply["added"].values()) == 1 and reply["problems"][0].startswith("my list.csv, line 3")
    assert (
        host.request("PUT", f"{PACK}/import?name=../../x.xlsx", b"").json["detail"].startswith("_.._x.xlsx")
    )
    assert not list((own_home / "transfers").iterdir())


def test_two_documents_come_as_one_body(host, tolu):
    pairs = [
        ("Take 2.", "Toma 2."),
        ("Come back to the clinic in 14 days, with this paper.", "Tona na kliniki na 14 dia, kon papi."),
        ("Call 112 if it gets worse.", "Yama 112 si pora malu."),
    ]
    source, target = ("\n".join(side).encode() for side in zip(*pairs, strict=True))
    query = f"name=text.txt&name=text.txt&first_bytes={len(source)}"
    assert host.request("PUT", f"{PACK}/import/documents?{query}", source + target).status == 200
    assert [(pair.source, pair.target) for pair in tolu.pairs()][-3:] == pairs


def test_sizes_past_the_limits_are_refused_before_they_are_sent(host, tolu):
    for method, path, size in [
        ("PUT", "import?name=a.csv", limits.UPLOAD_BYTES),
        ("PUT", "takes/check", 2 * RATE_HZ * limits.TAKE_S),
        ("POST", "answers", limits.MESSAGE_BYTES),
    ]:
        assert host.request(method, f"{PACK}/{path}", **{"Content-Length": str(size + 2)}).status == 413


def test_a_pack_moves_as_one_file_and_a_damaged_one_changes_nothing(host, tolu, own_home, sentences):
    file = host.get(f"{PACK}/pack").body
    assert "already" in host.request("PUT", f"{API}/packs?name=qaa.dragoman", file).json["detail"]
    tolu.pack.folder.rename(own_home / "elsewhere")
    assert (
        "qaa.dragoman is" in host.request("PUT", f"{API}/packs?name=qaa.dragoman", file[:-99]).json["detail"]
    )
    assert host.get(f"{API}/packs").json["packs"] == []
    assert host.request("PUT", f"{API}/packs?name=qaa.dragoman", file).status == 201
    assert host.get(PACK).json["pairs"] == len(sentences)


def test_installing_shows_at_once_and_can_be_undone(host, tolu):
    def installed():
        return [each["name"] for each in host.get("/api/languages").json if each["taught"]]

    assert installed() == []
    host.post(f"{PACK}/install")
    host.post(f"{PACK}/details", {"name": "Upper Tolu"})
    assert installed() == ["Tolu"]
    host.post(f"{PACK}/install")
    assert installed() == ["Upper Tolu"]
    host.post(f"{PACK}/restore")
    assert installed() == ["Tolu"] and host.get(PACK).json["name"] == "Upper Tolu"


def test_a_stopped_build_is_offered_again_and_its_result_can_be_measured(host, tolu):
    order = {"only": "rules", "minutes": 1, "start_from": None}
    assert host.post(f"{PACK}/build", order).status == 202
    assert "being built" in host.post(f"{PACK}/build", {}).json["detail"]
    host.request("DELETE", f"{PACK}/runs/build")
    assert ended(host)["state"] == "stopped" and host.get(f"{PACK}/scores").json["unfinished"] == order
    host.post(f"{PACK}/build", order)
    assert (
        ended(host)["outcomes"][0]["state"] == "built" and not host.get(f"{PACK}/scores").json["unfinished"]
    )

    table = b"en,qaa\nI see the red goat.,Mi mira meke ruma.\n"
    host.request("PUT", f"{PACK}/evaluate?name=own.csv&source=en", table)
    assert "chrF" in ended(host, "evaluate")["figures"][0]
    assert b"meke" in host.get(f"{PACK}/evaluate/page").body


def test_a_voice_is_kept_only_with_consent_and_goes_when_it_is_withdrawn(host, tolu, say):
    take = pcm16(say("Me mira wawa."))
    assert "has not agreed" in host.request("PUT", f"{PACK}/takes?speaker=Two", take).json["detail"]
    assert host.request("PUT", f"{PACK}/takes?speaker=One", bytes(len(take))).status == 400
    assert host.request("PUT", f"{PACK}/takes?speaker=One&text=Mi+mira+wawa.", take).status == 204
    with zipfile.ZipFile(io.BytesIO(host.get(f"{PACK}/piper?speaker=One").body)) as archive:
        assert b"Mi mira wawa." in archive.read("text.csv")
    host.post(f"{PACK}/people/withdraw", {"name": "One"})
    assert not list(tolu.pack.folder.rglob("*.flac"))


def test_a_piper_voice_comes_in_and_is_rated_blind_beside_the_borrowed_one(host, tolu, tmp_path):
    checkpoints.piper(path := tmp_path / "qaa.onnx", "en")
    model, settings = path.read_bytes(), path.with_suffix(".onnx.json").read_bytes()
    query = f"name=qaa.onnx&name=config.json&first_bytes={len(model)}"
    assert host.request("PUT", f"{PACK}/piper?{query}", model + settings).status == 204
    test = host.post(f"{PACK}/listening/next", {"name": "One"}).json["test"]
    heard = {"name": "One", "sentence": test["sentence"]}
    assert (
        test["samples"] == 2 and host.post(f"{PACK}/listening/scores", heard | {"scores": [5]}).status == 400
    )
    host.post(f"{PACK}/listening/scores", heard | {"scores": [5, 2]})
    first, second = listening.voices(tolu, test["sentence"], "One")
    assert tolu.ratings() == {first: [5], second: [2]}
    assert {listening.voices(tolu, text, "One")[0] for text in listening.sentences(tolu)} == {
        "imported",
        "borrowed",
    }


def test_a_sound_file_waits_for_its_transcript_unless_it_is_too_long(host, tolu, say, tmp_path):
    def add(samples):
        write_wav(path := tmp_path / "note.wav", [Speech(samples, RATE_HZ)])
        return host.request("PUT", f"{PACK}/recordings?name=note.wav&speaker=One", path.read_bytes())

    assert add(say(limits.TAKE_S)).json["detail"].startswith("note.wav is over 60 seconds")
    assert add(say("Me mira wawa.")).status == 204
    assert host.post(f"{PACK}/recordings/list", {"speaker": "One"}).json["waiting"] == [
        tolu.recordings()[0].id
    ]


def test_a_pack_given_on_the_command_line_is_taught_in_place(own_home, tmp_path):
    pack = new_pack(tmp_path / "pack", "qaa", "en", name="Tolu")
    with running(Server(lambda store: Engines([pack.folder]), 0)) as server:
        (host := Device(server.addresses)).post(f"{PACK}/details", {"name": "Upper Tolu"})
        assert [each["name"] for each in host.get("/api/languages").json if each["taught"]] == ["Upper Tolu"]
    assert not (own_home / "teaching").exists()


def test_a_downloaded_table_of_saved_turns_is_asked_first(host, tolu):
    host.post(f"{PACK}/install")
    for heard in ("Sit down.", "Stand up."):
        host.post(f"{API}/saved-turns", {"language": "en", "into": "qaa", "heard": heard})
    table = host.get(f"{API}/saved-turns/table").body
    assert host.request("PUT", f"{PACK}/import?name=saved-turns.csv", table).json["added"] == {"requests": 2}
    first = host.post(f"{PACK}/prompts", {"author": "One"}).json["prompt"]
    host.request("DELETE", f"{PACK}/prompts/{first['id']}")
    assert (first["text"], [each.heard for each in tolu.requests()]) == ("Sit down.", ["Stand up."])


def test_whoever_saves_a_turn_can_take_it_back(host, staff):
    id = staff.post(f"{API}/saved-turns", {"language": "en", "into": "fr", "heard": "Sit down."}).json
    assert b"Sit down." in host.get(f"{API}/saved-turns/table").body
    staff.request("DELETE", f"{API}/saved-turns/{id}")
    assert host.get(f"{API}/saved-turns").json == {}


def test_every_label_is_there_in_each_of_the_workbenchs_languages():
    def placeholders(labels):
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in labels.items()}

    english = Shelf().find("en")
    own, shared = english.data("workbench"), english.data("labels")
    assert all(placeholders(Shelf().find(tag).data("workbench")) == placeholders(own) for tag in ("es", "fr"))
    sources = "".join(path.read_text("utf-8") for path in STATIC.glob("**/teach/*"))
    named = set(re.findall(r'(?:\bt\(|data-(?:label|name|title)=)"(\w+)"', sources))
    assert len(named) > 100 and named <= own.keys() | shared.keys() and not own.keys() & shared.keys()
