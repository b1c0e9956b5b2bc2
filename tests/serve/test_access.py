"""Starting the service, and its token."""

from service import Service, ServiceTest


class Access(ServiceTest):
    def test_the_token_guards_all_that_is_private(self) -> None:
        self.write("token", "s3cret\n")
        for service in (
            Service(self, "--token-file", "token"),
            Service(self, SKSERVE_TOKEN="s3cret"),
        ):
            for wrong in ("", "Bearer ", "Bearer s3cre", "Bearer s3crets3cret", "Basic s3cret"):
                self.assert_problem(service.render(Authorization=wrong), 401, "Bearer")
            self.assertEqual(service.render().headers["WWW-Authenticate"], "Bearer")
            self.assertEqual(service.render(Authorization="bearer s3cret").status, 200)
            for path in ("/metrics", "/v1/tiles", "/v1/tiles/a/0/0/0.png"):
                self.assertEqual(service.get(path).status, 401, path)
            for path in ("/", "/healthz", "/readyz", "/openapi.json"):
                self.assertEqual(service.get(path).status, 200, path)
            self.assertNotIn("s3cret", service.log_path.read_text())

    def test_the_variable_that_kubernetes_sets_is_no_port(self) -> None:
        self.assertEqual(Service(self, SKSERVE_PORT="tcp://10.0.0.1:80").render().status, 200)

    def test_a_start_that_cannot_work_says_why(self) -> None:
        self.write("empty", "")
        self.assertRegex((taken := Service(self)).url, r"^http://127\.0\.0\.1:")
        for arguments, status, cause in (
            (["--host", "0.0.0.0"], 2, "beyond loopback"),
            (["--host", "::"], 2, "beyond loopback"),
            (["--token", "a", "--no-token"], 2, "only one"),
            (["--token-file", "empty"], 1, "one word"),
            (["--token-file", "gone"], 1, "gone"),
            (["--port", str(taken.port)], 1, "in use"),
            (["--tiles", "gone"], 1, "--tiles gone"),
            (["--use-font-file", "gone.ttf"], 1, "gone.ttf"),
            (["--device", "99"], 1, "99|no OpenCL driver"),
            (["--max-body", "1G"], 2, "--max-buffered"),
            (["--stylesheet", "-"], 2, "plain file"),
            (["--wokers", "2"], 2, "did you mean --workers"),
            (["maps"], 2, "--tiles"),
        ):
            with self.subTest(arguments):
                _, said = self.call("skserve", "--port=0", *arguments, status=status)
                self.assertRegex(said, cause)
