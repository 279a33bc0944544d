"""The clause that says each risk of the table of programs, gravest first."""

from pitfall.records.phrases import Phrase

REASONS = {
    "downloaded": Phrase("runs downloaded code"),
    "production": Phrase("points at production"),
    "deletes": Phrase("deletes files or data"),
    "resets": Phrase("resets or discards work or data"),
    "forces": Phrase("forces its way past a refusal"),
    "skips-tls": Phrase("bypasses TLS checks"),
    "skips-check": Phrase("skips or overrides a check"),
    "hides-failures": Phrase("may hide failures"),
    "privilege": Phrase("bypasses a sandbox or permissions"),
    "publishes": Phrase("publishes or deploys"),
    "secrets": Phrase("exposes secrets"),
    "sends": Phrase("sends files or data out"),
    "account": Phrase("points at another account or server"),
    "registry": Phrase("uses another registry"),
    "takes-a-side": Phrase("discards one side of a merge"),
    "kills": Phrase("stops processes"),
    "outside": Phrase("changes this machine outside the project"),
    "undeclared": Phrase("installs a package that the project does not name"),
    "unprotects": Phrase("drops an option that limits or protects"),
}
UNKNOWN = Phrase("is not known to be harmless")
