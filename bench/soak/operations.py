"""What happens around a server: reloads of its tenants, and outages of its Redis."""

import signal
from random import Random

from rig import Redis
from sandglass import SandglassError

from soak.scene import CACHE_SIZE, Activity, Fault, Scene, expect


def reload(scene: Scene, text: str, event: str) -> None:
    """Returns once the server has logged `event`."""
    with scene.server.log.open() as log:
        log.seek(0, 2)
        scene.config.write_text(text)
        scene.server.child.send_signal(signal.SIGHUP)
        scene.await_that(lambda: f'"{event}"' in log.read(), f"the event {event}")


def reloads(scene: Scene, random: Random) -> None:
    text = scene.config_text.replace("weight = 2", f"weight = {random.randrange(1, 5)}")
    reload(scene, text, "reloaded")
    with scene.connect("visitor") as visitor, visitor.create_session() as session:
        session.parse("let kept = 7")
        session.run()
        reload(scene, text + "no_such_key = 1\n", "reload_refused")
        expect("a variable after a refused reload", session.get("kept"), 7)
        reload(scene, text[: text.index("[tenants.visitor]")], "reloaded")
        try:
            visitor.run("1")
        except SandglassError as error:
            expect(f"the failure of a removed tenant ({error})", error.code, "policy")
        else:
            raise Fault("a removed tenant was served")


def empty_caches(scene: Scene) -> None:
    reload(scene, scene.config_text.replace(CACHE_SIZE, "limits.cache_bytes = 1"), "reloaded")


def await_redis(scene: Scene, up: bool) -> None:
    scene.await_that(
        lambda: scene.server.metrics()("sandglass_redis_up") == up, f"sandglass_redis_up = {up:d}"
    )


def redis_outages(scene: Scene, random: Random) -> None:
    await_redis(scene, up=True)
    scene.redis.kill()
    await_redis(scene, up=False)
    scene.sleep(random.uniform(1, 15))
    scene.redis = Redis(scene.rig, scene.redis.address)
    await_redis(scene, up=True)

    scene.redis.child.send_signal(signal.SIGSTOP)
    await_redis(scene, up=False)
    scene.sleep(random.uniform(1, 15))
    scene.redis.child.send_signal(signal.SIGCONT)
    await_redis(scene, up=True)


ACTIVITIES = [
    Activity("Three reloads: a tenant comes, a bad file is refused, the tenant goes", reloads, 5),
    Activity("Redis dies and comes back empty, then hangs and goes on", redis_outages, 60),
]
