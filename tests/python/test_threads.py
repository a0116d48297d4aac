"""Long calls give way to Ctrl-C, and to the end of the program."""

import subprocess
import sys

import pytest

CALLS = {
    "decode": "charsift.decode(data, encoding='cp1251')",
    "encode": "charsift.encode(text, 'cp1251')",
    "fix": "charsift.fix(text)",
    "escape": "charsift.escape(text, ascii=True)",
    "check": "charsift.check(data)",
    "convert": "charsift.convert(data, 'ascii', unmappable='html', encoding='cp1251')",
    "document": "charsift.fix(text, type='html')",
    "explain": "charsift.explain(text)",
    "normalize": "charsift.normalize(text, 'NFD')",
    "column": "import pyarrow; charsift.fix_column(pyarrow.repeat(text[:15], len(text) // 15))",
}
START = "import charsift, os, signal, threading\ntext = '<p>Свежий хлеб\\n' * {}\ndata = text.encode('cp1251')\n"


def python(program):
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_daemon_thread_may_be_inside_a_call_at_exit(call):
    loop = f"started = threading.Event()\ndef work():\n  while True: {call}; started.set()\n"
    python(START.format(2000) + loop + "threading.Thread(target=work, daemon=True).start()\nstarted.wait()")


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_signal_is_handled_inside_a_long_call(call):
    # The other thread gets to run only once the call has released the GIL. If the handler had to wait for the call to
    # end, the call's result would reach `results` first, since no Python code runs in between.
    program = f"""
import sys
sys.setswitchinterval(100)
results, go = [], threading.Event()
threading.Thread(target=lambda: (go.wait(), signal.raise_signal(signal.SIGINT)), daemon=True).start()
native = charsift._native
functions = [(native, name) for name in "decode encode fix escape check explain normalize fix_buffers".split()]
for owner, name in [*functions, (native.Converter, "feed"), (native.DocumentFixer, "feed")]:
    def watched(*arguments, function=getattr(owner, name)):
        go.set()
        results.extend(map(function, *zip(arguments)))
        return results[0]
    setattr(owner, name, watched)
try:
    {call}
except KeyboardInterrupt:
    print(len(results))
"""
    assert python(START.format(3_000_000) + program) == "0\n"
