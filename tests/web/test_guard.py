import asyncio

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.clients import Device
from dragoman.web import limits
from dragoman.web.limits import RateLimit, Refused

PAIR = {"clinician": "en", "patient": "fr"}


def pair_as_staff(host, device):
    code = host.post("/api/devices/invite", {"name": "Ward tablet"}).json["code"]
    assert device.post("/api/pair", {"code": code}).json == {"seat": None}


def pair_as_guest(host, clinician, device):
    code = host.post("/api/rooms/invite", {"seat": clinician.seat}).json["code"]
    return device.post("/api/pair", {"code": code}).json["seat"]


def test_an_unpaired_device_gets_only_the_way_to_pair(host, phone, clinician):
    paths = host.get("/api/openapi.json").json["paths"]
    closed = [(method, path) for path, methods in paths.items() for method in methods]
    answers = {path: phone.request(method.upper(), path).status for method, path in closed}
    assert {path for path, status in answers.items() if status != 401} == {"/api/pair", "/api/labels/{tag}"}
    with pytest.raises(InvalidStatus), phone.join(clinician.seat):
        pass


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "example.org"}, 421),
        ({"Host": "127.0.0.1.example.org"}, 421),
    ],
)
def test_another_sites_page_gets_nothing(host, headers, status):
    assert host.get("/api/languages", **headers).status == status
    assert host.post("/api/rooms", PAIR, **headers).status == status


def test_another_sites_page_cannot_open_the_socket(host, clinician):
    with pytest.raises(InvalidStatus), host.join(clinician.seat, origin="https://example.org"):
        pass


def test_the_page_may_load_only_from_its_own_server(host):
    policy = host.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert host.get("/api/languages").headers["Cache-Control"] == "no-store"


def test_plain_http_from_another_device_only_shows_the_way_to_https(server):
    async def get(path):
        """The app is called directly, so that no other address is needed."""
        sent = []

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "scheme": "http", "method": "GET", "path": path, "query_string": b""}
        await server.app(
            scope | {"client": ("192.0.2.7", 1), "headers": [(b"host", b"127.0.0.1")]}, None, send
        )
        return sent[0]["status"], sent[1]["body"]

    assert server.addresses.lan.url.encode() in asyncio.run(get("/"))[1]
    assert asyncio.run(get("/dragoman.crt")) == (200, server.addresses.lan.certificate.authority)
    assert asyncio.run(get("/api/languages"))[0] == 403


def test_a_code_works_once_and_as_people_type_it(server, host, phone):
    code = host.post("/api/devices/invite", {"name": "Tablet"}).json["code"]
    assert phone.post("/api/pair", {"code": "2222222222"}).status == 403
    reply = phone.post("/api/pair", {"code": f" {code[:5]}-{code[5:]} ".lower()})
    assert all(flag in reply.headers["Set-Cookie"] for flag in ("HttpOnly", "Secure", "SameSite=strict"))
    assert Device(server.addresses, secure=True).post("/api/pair", {"code": code}).status == 403


def test_a_code_expires(host, phone, monkeypatch):
    monkeypatch.setattr(limits, "INVITATION_S", -1)
    code = host.post("/api/devices/invite", {"name": "Tablet"}).json["code"]
    assert phone.post("/api/pair", {"code": code}).status == 403


def test_unpairing_ends_a_device_at_once(host, phone, shared_home):
    pair_as_staff(host, phone)
    assert phone.headers["Cookie"].partition("=")[2] not in (shared_home / "devices.json").read_text()
    assert phone.post("/api/devices/invite", {"name": "Another"}).status == 403
    with phone.join(phone.open_room()) as seated:
        host.request("DELETE", f"/api/devices/{host.get('/api/devices').json[-1]['id']}")
        with pytest.raises(ConnectionClosed, match="unpaired"):
            seated.until("entry")
    assert phone.get("/api/languages").status == 401


def test_a_seat_works_only_from_its_own_device(host, phone, clinician):
    pair_as_staff(host, phone)
    assert phone.post("/api/rooms/invite", {"seat": clinician.seat}).status == 404
    with pytest.raises(ConnectionClosed, match="ended"), phone.join(clinician.seat):
        pass


def test_another_room_gets_nothing(host, clinician):
    with host.join(host.open_room()) as other:
        clinician.send("phrase", id="instruct.dont-move")
        clinician.until("done")
        other.send("replay", number=1)
        assert "no turn 1" in other.until("error")["message"]
        assert not other.all("entry") and not other.all("sound")


def test_a_guest_speaks_only_as_the_patient_and_only_for_this_visit(host, phone, clinician):
    with phone.join(pair_as_guest(host, clinician, phone)) as guest:
        assert phone.post("/api/rooms", PAIR).status == 403
        for command in ({"type": "say", "role": "clinician", "text": "Hello"}, {"type": "next"}):
            guest.send(**command)
            assert "clinician" in guest.until("error")["message"]
        clinician.send("next")
        with pytest.raises(ConnectionClosed, match="ended"):
            guest.until("entry")
    assert phone.get("/api/me").status == 401


def test_a_code_for_one_visit_does_not_open_the_next(host, phone, clinician):
    code = host.post("/api/rooms/invite", {"seat": clinician.seat}).json["code"]
    clinician.send("next")
    clinician.until("room", lambda room: room["visit"] != clinician.room["visit"])
    assert phone.post("/api/pair", {"code": code}).status == 403


def test_a_held_translation_never_reaches_the_patients_device(host, phone, clinician, say):
    with phone.join(pair_as_guest(host, clinician, phone)) as guest:
        clinician.send("talk", role="clinician")
        clinician.stream(say("Take two tablets twice a day."))
        clinician.send("release")
        number = clinician.until("entry", lambda entry: entry["state"] == "held")["number"]
        guest.send("accept", number=number)
        guest.until("error")
        assert not guest.all("entry") + guest.all("caption") + guest.all("sound")


def test_a_request_that_is_too_large_is_refused(host):
    assert host.post("/api/phrases/search", **{"Content-Length": str(limits.MESSAGE_BYTES + 1)}).status == 413


def test_a_rate_limit_allows_a_burst_for_each_key():
    rate = RateLimit(per_s=0.001, burst=3)
    for key in "aaab":
        rate.spend(key)
    with pytest.raises(Refused, match="too many"):
        rate.spend("a")
