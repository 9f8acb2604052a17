import threading
import time
from concurrent.futures import ThreadPoolExecutor

from annotator.ops import request_gate


def test_short_requests_run_one_at_a_time(monkeypatch):
    monkeypatch.setattr(request_gate, "HEAD_START_SECONDS", 60)
    inside = []

    def application(environ, start_response):
        inside.append(environ)
        time.sleep(0.002)
        company = len(inside)
        inside.remove(environ)
        return company

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(request_gate.RequestGate(application), range(20), range(20))) == {1}


def test_a_slow_request_does_not_hold_up_the_next():
    both_inside = threading.Barrier(2)
    site = request_gate.RequestGate(lambda environ, start_response: both_inside.wait(timeout=20))
    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(site, range(2), range(2))) == [0, 1]
