"""What a bare gRPC client is told when it passes a limit, and that the server goes on."""

import grpc
from harness import TIMEOUT, CommandTest
from sandglass.v1.executor_pb2 import ExecuteRequest, ExecuteResponse, RunRequest, RunResponse

SERVICE = "/sandglass.v1.Executor/"


def request_for(source):
    return RunRequest(program={"language": "LANGUAGE_SANDSCRIPT", "source": source})


class Protocol(CommandTest):
    def setUp(self):
        super().setUp()
        self.channel = self.enterContext(grpc.insecure_channel(self.server().address))

    def tearDown(self):
        self.assertEqual(self.send(request_for("1 + 2")).result_json, "3")

    def send(self, request):
        call = self.channel.unary_unary(
            SERVICE + "Run", RunRequest.SerializeToString, RunResponse.FromString
        )
        return call(request, timeout=TIMEOUT)

    def assert_refused(self, status, text, request):
        with self.assertRaises(grpc.RpcError) as refusal:
            self.send(request)
        self.assertEqual(refusal.exception.code(), status)
        self.assertIn(text, refusal.exception.details())

    def test_the_size_of_a_message(self):
        request = request_for(" " * (32 << 20))
        self.assert_refused(grpc.StatusCode.RESOURCE_EXHAUSTED, str(32 << 20), request)

    def test_the_parts_of_a_message(self):
        request = request_for("1")
        request.policy.hosts.names.extend([""] * 1_000_001)
        self.assert_refused(grpc.StatusCode.INVALID_ARGUMENT, "million", request)

    def test_the_instructions_in_a_result(self):
        source = "f();" * 10_001
        commands = [{"parse": source}, {"instructions_for_range": {"end": len(source)}}]
        frames = [{"start": {"session": True}}, *({"command": each} for each in commands)]
        request = ExecuteRequest(frames=[{"execution_id": 1, **frame} for frame in frames])
        execute = self.channel.stream_stream(
            SERVICE + "Execute", ExecuteRequest.SerializeToString, ExecuteResponse.FromString
        )
        responses = execute(iter([request]), timeout=TIMEOUT)
        answers = [frame.command_result for response in responses for frame in response.frames]
        self.assertEqual(len(answers[1].instructions.instructions), 10_000)
