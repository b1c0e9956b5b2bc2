"""Threads, forks, signals and memory. What could crash has an interpreter of its own."""

from concurrent.futures import ThreadPoolExecutor

from drawings import ENDLESS, SLIDING, TWO_SQUARES, svg

import skrender

TEXT = svg('<text y="15">Hello</text>')


def test_threads_share_a_document():
    document = skrender.Document(SLIDING)

    def draw(step):
        options = {"time": step / 64, "width": 100 + step}
        document.set_attribute("box", "data-step", step)
        return document.render(**options), skrender.render(SLIDING, **options)

    with ThreadPoolExecutor(8) as pool:
        pairs = list(pool.map(draw, range(64)))
    assert pairs == [(draw(step)[1],) * 2 for step in range(64)]


def test_other_threads_run_meanwhile_and_ctrl_c_interrupts(run_python):
    """The other thread sends the signal only once it has seen this one inside the drawing."""
    output = run_python(f"""
        import os, signal, sys, threading, time, skrender
        signal.signal(signal.SIGINT, signal.default_int_handler)
        document = skrender.Document({ENDLESS!r}, unlimited=True)

        def interrupt():
            main = threading.main_thread().ident
            for _ in range(5):
                time.sleep(0.01)
                while sys._current_frames()[main].f_code.co_name != "encode":
                    time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt).start()
        try:
            document.render(width=16000)
        except KeyboardInterrupt:
            print(document.pixels(width=4).size)
        with open("/proc/self/maps") as libraries:  # a driver would take over the signal handlers
            assert "libOpenCL" not in libraries.read()
    """)
    assert output == "(4, 2)\n"


def test_a_signal_handler_may_use_the_document_that_is_being_drawn(run_python):
    output = run_python(f"""
        import signal, skrender
        document = skrender.Document({TWO_SQUARES!r})
        expected, hits = document.render(width=2000), []

        def handle(*_):
            hits.append(document.element_at(5, 5).id)
            if len(hits) < 20:
                signal.setitimer(signal.ITIMER_REAL, 0.001)

        signal.signal(signal.SIGALRM, handle)
        handle()
        while len(hits) < 20:
            assert document.render(width=2000) == expected
        print(set(hits))
    """)
    assert output == "{'left'}\n"


def test_forks_while_other_threads_draw(run_python):
    output = run_python(f"""
        import multiprocessing, threading, skrender
        document = skrender.Document({TEXT!r})

        def draw(_=None):
            return document.render(width=600), skrender.render({TEXT!r}, width=600)

        def keep_drawing():
            while not stop.is_set():
                draw()

        expected, stop = draw(), threading.Event()
        threads = [threading.Thread(target=keep_drawing) for _ in range(2)]
        for thread in threads:
            thread.start()
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            print(pool.map(draw, range(8), chunksize=1) == [expected] * 8)
        stop.set()
    """)
    assert output == "True\n"


def test_exiting_while_a_daemon_thread_draws(run_python):
    output = run_python(f"""
        import sys, threading, time, skrender
        options = dict(width=16000, unlimited=True)
        thread = threading.Thread(target=skrender.render, args=[{ENDLESS!r}], kwargs=options)
        thread.daemon = True
        thread.start()
        while sys._current_frames()[thread.ident].f_code.co_name != "encode":
            time.sleep(0.01)
        print("leaving")
    """)
    assert output == "leaving\n"


def test_deep_nesting_on_a_thread_with_a_small_stack(run_python):
    output = run_python("""
        import threading, skrender

        def draw(depth):
            groups = '<g opacity=".9999">' * depth + '<rect width="9" height="9"/>' + "</g>" * depth
            text = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{groups}</svg>'
            document = skrender.Document(text, max_depth=depth + 10)
            canvas = skrender.Canvas(9, 9, max_depth=depth + 10)
            canvas.draw(document)
            print(document.element_at(1, 1).tag, canvas.render() == document.render())

        threading.stack_size(128 << 10)
        thread = threading.Thread(target=draw, args=[3000])
        thread.start()
        thread.join()
    """)
    assert output == "rect True\n"


def test_memory_stays_flat(run_python):
    """A leak of one 32-byte block in each round would show in malloc's count."""
    output = run_python(f"""
        import contextlib, ctypes, gc, sys, warnings, skrender
        warnings.showwarning = lambda *_: None

        class Counts(ctypes.Structure):
            _fields_ = [("of", ctypes.c_size_t * 10)]

        mallinfo = ctypes.CDLL(None).mallinfo2
        mallinfo.restype = Counts

        def measure(rounds):
            for step in range(rounds):
                skrender.render({TEXT!r}.replace("<text", f'<use href="#{{step}}"/><text'))
                with contextlib.suppress(skrender.ParseError):
                    skrender.render("<svg")
                document = skrender.Document({TWO_SQUARES!r})
                document.element_at(5, 5).set_attribute("y", 1)
                canvas = skrender.Canvas(9, 9)
                canvas.fill("M0 0h5v5z")
                canvas.draw(document)
                skrender.compare(canvas.render(), document.pixels())
            gc.collect()
            counts = mallinfo().of
            return counts[4] + counts[7], sys.getallocatedblocks()  # mapped, and in the heap

        before, after = measure(300), measure(1000)
        print(after[0] - before[0], after[1] - before[1])
    """)
    more_bytes, more_objects = map(int, output.split())
    assert more_bytes < 1000 * 32 and more_objects < 1000 / 2
