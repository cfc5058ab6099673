"""Soaks one server in good and bad clients, reloads and Redis outages, all on loopback.

Fails on a crash, a wrong or refused result for the well-behaved, or growth in memory, threads or
descriptors.
"""

import argparse
import re
import sys
import threading
import time
import traceback
from random import Random

from rig import Rig

from soak import ill_behaved, operations, resources, runaway, well_behaved
from soak.scene import Activity, Fault, Over, Scene, expect

ACTIVITIES = [
    *well_behaved.ACTIVITIES,
    *runaway.ACTIVITIES,
    *ill_behaved.ACTIVITIES,
    *operations.ACTIVITIES,
]
SAMPLE_SECONDS = 0.5
WIND_DOWN_SECONDS = 120
REST_SECONDS = 30


class Actor(threading.Thread):
    """Repeats one activity. Its first fault ends the soak."""

    def __init__(self, scene: Scene, activity: Activity, seed: int) -> None:
        super().__init__(daemon=True)
        self.scene, self.activity = scene, activity
        self.random = Random(f"{seed} {activity.what}")
        self.rounds = 0
        self.fault = ""

    def run(self) -> None:
        try:
            while True:
                due = time.monotonic() + self.activity.period_seconds
                self.activity.act(self.scene, self.random)
                self.rounds += 1
                self.scene.sleep(due - time.monotonic())
        except Over:
            pass
        except Exception:
            self.fault = traceback.format_exc()
            self.scene.over.set()


def watch(scene: Scene, seconds: float) -> list[resources.Sample]:
    """Samples the server until the time is up, it dies, or an activity finds a fault."""
    samples = []
    end = time.monotonic() + seconds
    while time.monotonic() < end and not scene.over.wait(SAMPLE_SECONDS):
        if scene.server.child.poll() is not None:
            break
        samples.append(resources.sample(scene.server))
    scene.over.set()
    return samples


def check_activities(scene: Scene, actors: list[Actor]) -> None:
    deadline = time.monotonic() + WIND_DOWN_SECONDS
    for actor in actors:
        actor.join(deadline - time.monotonic())
    print("| activity | times |\n| --- | --- |")
    for actor in actors:
        print(f"| {actor.activity.what} | {actor.rounds:,} |")
    expect("the server's exit status", scene.server.child.poll(), None)
    if faults := [f"{actor.activity.what}:\n{actor.fault}" for actor in actors if actor.fault]:
        raise Fault("\n".join(faults))
    expect("what hangs", [actor.activity.what for actor in actors if actor.is_alive()], [])


def check_growth(samples: list[resources.Sample], seconds: float) -> None:
    trends = list(resources.trends(samples))
    print("\n| the server's | median of each quarter | peak |\n| --- | --- | --- |")
    for label, medians, peak, _ in trends:
        print(f"| {label} | {', '.join(f'{median:.0f}' for median in medians)} | {peak:.0f} |")
    if seconds < resources.SHORTEST_JUDGED_SECONDS:
        print(f"\nGrowth is not judged in less than {resources.SHORTEST_JUDGED_SECONDS} s.")
        return
    expect("what grows", [trend.label for trend in trends if not trend.is_flat()], [])


def check_ending(scene: Scene, at_start: resources.Sample) -> None:
    server = scene.server
    scene.close_clients()
    scene.over.clear()  # No activity is left, and what follows must be able to wait.
    operations.empty_caches(scene)
    deadline = time.monotonic() + REST_SECONDS
    while (held := resources.leftovers(server, at_start)) and time.monotonic() < deadline:
        time.sleep(SAMPLE_SECONDS)
    expect("what the idle server holds", held, {})
    total = server.metrics()
    print(
        f"\n{total('sandglass_runs_total'):,.0f} runs, "
        f"{total('sandglass_refusals_total'):,.0f} refusals, "
        f"{total('process_cpu_seconds_total'):.0f} s of the server's CPU."
    )
    server.child.terminate()
    expect("the exit status after SIGTERM", server.child.wait(WIND_DOWN_SECONDS), 0)
    expect("the internal errors", re.findall('.*"internal_error".*', server.log.read_text()), [])


def soak(scene: Scene, seconds: float, seed: int) -> None:
    operations.await_redis(scene, up=True)
    at_start = resources.sample(scene.server)
    actors = [Actor(scene, activity, seed) for activity in ACTIVITIES]
    for actor in actors:
        actor.start()
    samples = watch(scene, seconds)
    check_activities(scene, actors)
    check_growth(samples, seconds)
    check_ending(scene, at_start)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--seconds", type=float, default=1200, help="how long (1200)")
    parser.add_argument("--seed", type=int, default=1, help="of the clients' choices (1)")
    options = parser.parse_args()
    if options.seconds < 10:
        parser.error("--seconds must be at least 10")

    with Rig() as rig:
        scene = Scene(rig)
        try:
            soak(scene, options.seconds, options.seed)
        except Fault as fault:
            # Whatever is not a JSON record comes from a crash or a sanitizer.
            last_words = re.findall(r"^[^{\n].*\n", scene.server.log.read_text(), re.MULTILINE)
            print(f"\n{''.join(last_words)}FAILED: {fault}", file=sys.stderr)
            return 1
    print("Passed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
