from dragoman.models.residents import Residents


class Model:
    pass


def test_over_the_budget_idle_models_go_and_one_in_use_stays(tmp_path):
    residents = Residents(budget_mb=1)
    in_use = residents.get("in use", tmp_path, Model)
    residents.get("idle", tmp_path, Model)
    residents.get("new", tmp_path, Model)
    assert "idle" not in residents
    assert residents.get("in use", tmp_path, Model) is in_use


def test_within_the_budget_a_model_is_loaded_once_for_each_version(tmp_path):
    residents, loads = Residents(budget_mb=10**6), []
    for key, version in (("a", 1), ("b", 1), ("a", 1), ("a", 2)):
        residents.get(key, tmp_path, lambda key=key: loads.append(key) or Model(), version)
    assert loads == ["a", "b", "a"]
