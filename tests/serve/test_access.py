"""Starting the service, its token, and which sites may use it."""

import os

from service import SQUARE, Service, ServiceTest


class Access(ServiceTest):
    def refused_start(self, *arguments: str, status: int = 2, **variables: str) -> str:
        environment = os.environ | {"SKSERVE_PORT": "0"} | variables
        return self.finish(self.start("skserve", *arguments, env=environment), status)[1]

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
            for path in (
                "/metrics",
                "/v1/tiles",
                "/v1/tiles/a/0/0/0.png",
                "/v1/cards",
                "/v1/cards/a.png?sig=0",
            ):
                self.assertEqual(service.get(path).status, 401, path)
            self.assertEqual(service.ask("POST", "/v1/element?point=1,1", SQUARE).status, 401)
            for path in ("/", "/healthz", "/readyz", "/openapi.json"):
                self.assertEqual(service.get(path).status, 200, path)
            self.assertNotIn("s3cret", service.log_path.read_text())

    def test_without_a_token_other_sites_are_refused(self) -> None:
        self.write("maps/a.svg", SQUARE)
        service = Service(self, "--tiles", "maps")
        for host in ("localhost", "LOCALHOST:1", "app.localhost", "127.0.0.1:1", "[::1]:1"):
            self.assertEqual(service.render(Host=host).status, 200, host)
            self.assertEqual(service.render(Host=host, Origin=f"http://{host}").status, 200, host)
        for host in ("a.test", "localhost.a.test", "127.0.0.1.a.test:1", "alocalhost", "a" * 999):
            for path in ("/", "/metrics", "/v1/tiles", "/v1/tiles/a/0/0/0.png"):
                self.assert_problem(service.get(path, Host=host), 403, "Host.*--allow-host")
            self.assert_problem(service.render(Host=host, Origin=f"http://{host}"), 403, "Host")
        for origin in ("https://a.test", "null", "", "http://127.0.0.1:1", f"{service.url}.a.test"):
            self.assert_problem(service.render(Origin=origin), 403, "Origin.*--allow-host")

    def test_a_proxy_can_be_named(self) -> None:
        for service in (
            Service(self, "--allow-host", "draw.test", "--allow-host", "*.maps.test"),
            Service(self, SKSERVE_ALLOW_HOST="draw.test, *.maps.test"),
        ):
            for host in ("Draw.test:8443", "eu.maps.test"):
                self.assertEqual(service.render(Host=host).status, 200)
                self.assertEqual(service.render(Origin=f"https://{host}").status, 200)
            self.assertEqual(service.render(Host="redraw.test").status, 403)
            self.assertEqual(service.render(Host="draw.test", Origin="http://a.test").status, 403)

    def test_with_a_token_any_site_will_do_unless_some_are_named(self) -> None:
        headers = {"Host": "a.test", "Origin": "http://b.test", "Authorization": "Bearer t"}
        for options, status in (((), 200), (("--allow-host", "a.test"), 403)):
            service = Service(self, "--token", "t", *options)
            self.assertEqual(service.render(SQUARE, "", **headers).status, status)

    def test_variables_of_kubernetes_and_haproxy_are_passed_over(self) -> None:
        names = ("SERVICE_HOST", "SERVICE_PORT_HTTP", "PORT_80_TCP_ADDR", "GPU_SERVICE_PORT", "ONE")
        variables = {f"SKSERVE_{name}": "1" for name in names}
        service = Service(self, "--port", "0", SKSERVE_PORT="tcp://127.0.0.1:80", **variables)
        self.assertEqual(service.render().status, 200)

    def test_a_wrong_variable_stops_the_start(self) -> None:
        for name, value, cause in (
            ("SKSERVE_TOKN", "s3cret", "SKSERVE_TOKN; did you mean SKSERVE_TOKEN?"),
            ("SKSERVE_MAXBODY", "", "did you mean SKSERVE_MAX_BODY?"),
            ("SKSERVE_ZZZZZZ", "1", "unknown variable SKSERVE_ZZZZZZ\n"),
            ("SKSERVE_MAX_BODY", "1X", "SKSERVE_MAX_BODY takes"),
            ("SKSERVE_PORT", "http://localhost:80", "SKSERVE_PORT takes"),
            ("SKSERVE_TOKEN", "", "SKSERVE_TOKEN is empty"),
        ):
            said = self.refused_start(status=2, **{name: value})
            self.assertIn(cause, said)
            self.assertNotIn("s3cret", said)
        self.finish(self.start("skserve", "--help", env={"SKSERVE_ZZZZZZ": "1"}))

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
            (["--port", "0", "--port", "1"], 2, "more than once"),
            (["--allow-host", "https://a.test"], 2, "without a scheme"),
            (["--allow-origin", "https://a.test/"], 2, "without a path"),
            (["--allow-origin", "a.test"], 2, "a scheme and a host"),
            (["--assets", "gone"], 1, "--assets gone"),
            (["maps"], 2, "--tiles"),
        ):
            with self.subTest(arguments):
                said = self.refused_start(*arguments, status=status)
                self.assertRegex(said, cause)
