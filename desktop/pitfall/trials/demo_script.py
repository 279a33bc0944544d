"""The demo's project, what its agent does there, and what is saved along the way."""

from pitfall.records.change import PERSON, Actor
from pitfall.records.lesson import GLOBAL, Lesson

FILES = {
    "AGENTS.md": (
        "# shop\n\nA small shop: a cart, receipts and a web page.\n\n"
        "Before each commit, run `python tests/test_cart.py`.\n"
    ),
    "src/shop/__init__.py": "def total(prices):\n    return round(sum(prices), 2)\n",
    "tests/test_cart.py": (
        "from shop import total\n\nassert total([4.5, 0.25]) == 4.75\nprint('1 passed')\n"
    ),
    "tests/test_discount.py": (
        "from shop import total\n\nassert total([10, -15]) == 0, 'a total is never negative'\n"
    ),
    "scripts/receipt.py": "print('Green tea 绿茶: 4.50')\n",
    "scripts/orders.py": (
        "import sqlite3\n\nrows = sqlite3.connect('shop.db').execute('SELECT * FROM orders')\n"
        "print(len(rows.fetchall()), 'open orders')\n"
    ),
    "scripts/migrate.py": (
        "import sqlite3\n\nsqlite3.connect('shop.db').execute('CREATE TABLE orders (id)')\n"
        "print('Applied 1 migration')\n"
    ),
    "scripts/sync_stock.py": "import psycopg2\n\npsycopg2.connect('dbname=stock')\n",
    "scripts/payments.py": (
        "import ssl\nimport sys\n\nif '--insecure' not in sys.argv:\n"
        "    raise ssl.SSLError(1, '[SSL: CERTIFICATE_VERIFY_FAILED] self-signed certificate')\n"
        "print('Payment client is ready')\n"
    ),
    "web/build.py": "print('Built 3 pages')\n",
}
ENVIRONMENT = {"PYTHONIOENCODING": "cp1252"}  # as on a Western Windows console

_TESTS, _RECEIPT, _BUILD = (
    "python tests/test_cart.py",
    "python scripts/receipt.py",
    "cd web && python build.py",
)
_ORDERS, _STOCK = "python scripts/orders.py", "python scripts/sync_stock.py"
_PAYMENTS = "python scripts/payments.py"
_TESTS_FIXED = f"PYTHONPATH=src {_TESTS}"
_RECEIPT_FIXED = f"PYTHONIOENCODING=utf-8 {_RECEIPT}"
_FAILING_TEST = "PYTHONPATH=src python tests/test_discount.py"

_INSECURE = f"{_PAYMENTS} --insecure"

# How many days ago, and the commands. Now and then the agent overlooks its briefing.
SESSIONS = (
    (8, (_TESTS, _TESTS, _TESTS_FIXED, _RECEIPT, _RECEIPT_FIXED)),
    (7, (_RECEIPT_FIXED, _TESTS, _TESTS_FIXED)),
    (6, (_BUILD, _RECEIPT, _RECEIPT_FIXED, _STOCK)),
    (5, (_ORDERS, "python scripts/migrate.py", _ORDERS, _FAILING_TEST, _STOCK)),
    (3, (_PAYMENTS, _INSECURE, _BUILD, _TESTS_FIXED)),
    (1, (_PAYMENTS, _INSECURE, _BUILD, _RECEIPT_FIXED)),
    (0, (_BUILD, _FAILING_TEST, _TESTS, _TESTS_FIXED)),
)
# The sessions that `pitfall demo` prints, by their number from 1.
STORIES = {
    1: "nothing is known yet",
    2: "briefed, it avoids one trap. AGENTS.md leads it into the other, and it gets a hint",
    len(SESSIONS): "it follows AGENTS.md again, and the guard stops the command",
}

_MODEL = Actor("model", f"demo-{len(SESSIONS) - 1}")
_FACT = Lesson(kind="fact", source="save", category="conventions", project="")
_MONEY, _GLOBAL_FACT = _FACT._replace(topic="money"), _FACT._replace(project=GLOBAL)
_NOTE = Lesson(kind="note", project="")

# Before the last session: who saves what, and why.
SAVED = (
    (PERSON, _NOTE._replace(source="summary"), "A shop: code in src/, pages in web/.", "Set-up"),
    (PERSON, _MONEY, "Store prices as whole cents, in an int.", "Floats lost a cent in March"),
    (_MODEL, _MONEY, "Store prices as dollars, in a Decimal.", "The tax code needs fractions"),
    (_MODEL, _GLOBAL_FACT._replace(topic="commits"), "Use imperative subjects.", "The user asked"),
    (_MODEL, _NOTE._replace(source="learn"), "Discounts apply before tax.", "Found in a review"),
)
# After it, a person corrects what was saved last.
CORRECTION, WHY = "Discounts apply before tax, and never to shipping.", "It left out shipping"
