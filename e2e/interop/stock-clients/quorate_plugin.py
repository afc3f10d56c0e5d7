"""A pytest plug-in that makes kazoo's test harness run Quorate's members in place of ZooKeeper's.

QUORATE_COMMAND is a JSON list to which each member's zoo.cfg is added, QUORATE_PORTS a JSON list of free ports, and
QUORATE_LOG the file for the members' output. The tests themselves run unchanged.
"""

import json
import os
import socket
import subprocess
import time
from pathlib import Path
from unittest import mock

from kazoo.testing import common

COMMAND = json.loads(os.environ["QUORATE_COMMAND"])
PORTS = json.loads(os.environ["QUORATE_PORTS"])
# What the harness tells a JVM about itself, as opposed to what it tells ZooKeeper.
JVM_ONLY = ("file.", "java.awt.", "log4j.", "zookeeper.log.", "zookeeper.root.")
START_TIMEOUT_S = 60

write_files_and_launch = common.ManagedZooKeeper.run
ServerInfo = common.ServerInfo


def on_free_ports(server_id, *fixed_ports_and_role):
    first = 4 * (server_id - 1)
    return ServerInfo(server_id, *PORTS[first : first + 4], fixed_ports_and_role[-1])


def run(member):
    if member.running:
        return
    with mock.patch.object(common, "subprocess") as jvm:
        write_files_and_launch(member)
    *arguments, zoo_cfg = jvm.Popen.call_args.kwargs["args"]
    properties = [argument[2:] for argument in arguments if argument.startswith("-D")]
    lines = [line.removeprefix("zookeeper.") for line in properties if not line.startswith(JVM_ONLY)]
    Path(zoo_cfg).write_text("\n".join([Path(zoo_cfg).read_text(), *lines, "clientPortAddress=127.0.0.1"]))
    with open(os.environ["QUORATE_LOG"], "a") as log:
        member.process = subprocess.Popen([*COMMAND, zoo_cfg], stdout=log, stderr=log)


def has_quorum(member):
    try:
        with socket.create_connection((member.host, member.client_port), timeout=5) as connection:
            connection.sendall(b"isro")
            return connection.recv(4) == b"rw"
    except OSError:
        return False


def start(cluster):
    """Waits until every member serves, where the harness would sleep and hope."""
    for member in cluster:
        member.run()
    deadline = time.monotonic() + START_TIMEOUT_S
    while not all(has_quorum(member) for member in cluster):
        assert time.monotonic() < deadline, "the members did not form a quorum"
        time.sleep(0.02)


common.ServerInfo = on_free_ports
common.ManagedZooKeeper.run = run
common.ZookeeperCluster.start = start
