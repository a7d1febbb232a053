from prometheus_client.parser import text_string_to_metric_families

LABELS = {
    "verdict": {"speak", "confirm", "repeat"},
    "lane": {"speech", "text", "taps", "urgent"},
}


def samples(host):
    text = host.get("/api/metrics").body.decode()
    return text, [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def total(found, name):
    return sum(sample.value for sample in found if sample.name == name)


def test_health_and_metrics_count_turns_and_carry_no_words(host, clinician):
    _, before = samples(host)
    clinician.send("phrase", id="tell.staff-name", values={"name": "Umbrella"})
    clinician.until("done")
    clinician.send("phrase", id="umbrella")
    assert "umbrella" in clinician.until("error")["message"]
    clinician.until("done")

    text, after = samples(host)
    for name in ("dragoman_turns_total", "dragoman_failures_total", "dragoman_job_seconds_count"):
        assert total(after, name) == total(before, name) + 1
    assert total(after, "dragoman_connections") >= 1
    assert "umbrella" not in text.lower() and clinician.seat not in text
    labels = [label for sample in after for label in sample.labels.items() if label[0] != "le"]
    assert all(value in LABELS[name] for name, value in labels)
    assert host.get("/api/health").json == {"status": "ok", "replicas": 1, "replicas_wanted": 1}


def test_health_is_503_while_nothing_can_interpret(server, host, monkeypatch):
    monkeypatch.setattr(server.app.state.clinic.interpreters, "running", lambda: 0)
    assert ((reply := host.get("/api/health")).status, reply.json["status"]) == (503, "down")


def test_an_unpaired_device_sees_neither(phone):
    assert {phone.get(path).status for path in ("/api/health", "/api/metrics")} == {401}
