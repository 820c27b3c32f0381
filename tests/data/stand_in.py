# ruff: noqa: E501  (each file of the tables stays on one line)
"""A loopback server that stands in for the public hosts, with simulated files in their layout."""

import gzip
import io
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd

from grn_dash.data.public.catalogue import find_entry
from tests.data.files import tsv
from tests.real_data import SAMPLE_DATA

OMNIPATH_HEADER = "source | target | source_genesymbol | target_genesymbol | is_directed | is_stimulation | is_inhibition | consensus_direction | consensus_stimulation | consensus_inhibition | type"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(self.path)
        if callable(content):
            return content(self)
        if content is None:
            return self.send_error(403)
        return self.send(content, len(content))

    def send(self, content, length):
        self.send_response(200)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def standing_in(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.files, server.requests = public_files(), []
        server.address = f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def path_of(key, index=0, alternative=0):
    return find_entry(key).files[index].urls[alternative].removeprefix("https:/")


def public_files():
    expression, ratios, methylation, clinical = (
        pd.read_csv(SAMPLE_DATA / f"{name}.tsv", sep="\t", comment="#", index_col=0)
        for name in ("expression", "copy_number", "methylation", "clinical")
    )
    barcodes = {name: f"TCGA-ZZ-{n:04}-01" for n, name in enumerate(expression.columns[:60])}
    expression, ratios, methylation = (
        layer[list(barcodes)].rename(columns=barcodes)
        for layer in (expression, ratios, methylation)
    )
    clinical = clinical.loc[list(barcodes)].rename(index=barcodes)
    calls = (ratios * 2).round().clip(-2, 2).astype(int)
    genes, patients = list(expression.index), clinical.index.str[:12]
    probes = [f"cg{n:08}" for n in range(len(methylation))]
    survival = pd.DataFrame(
        {"_PATIENT": patients, "OS": clinical["os_event"], "OS.time": clinical["os_days"]}
    )
    places = "id | gene | chrom | chromStart | chromEnd | strand"
    graph = (SAMPLE_DATA / "pathway.tab").read_text().partition("\n")[2]
    sets = (SAMPLE_DATA / "gene_sets.gmt").read_text().partition("\n")[2]
    times = [f"MCF7 {ligand} 1nM {t}min" for ligand in ("EGF", "HRG") for t in (5, 10, 15, 30)]
    arrays = [f"GSM{n}" for n in range(len(times))]
    by_probe = expression.iloc[:, : len(times)].set_axis(arrays, axis=1)
    by_probe.index = [f"{n}_at" for n in range(len(genes))]
    contents = {
        ("tcga-brca", 0): gzip.compress(_text(expression, "sample")),
        ("tcga-brca", 1): gzip.compress(_text(calls, "Gene Symbol")),
        ("tcga-brca", 2): _text(survival, "sample"),
        ("tcga-brca", 3): _text(clinical[["subtype"]].set_axis(["PAM50Call_RNAseq"], axis=1), "sampleID"),
        ("tcga-brca-methylation", 0): gzip.compress(_text(methylation.set_axis(probes), "sample")),
        ("probes-450k", 0): tsv("#" + places, *(f"{p} | {g} | chr1 | 1 | 2 | ." for p, g in zip(probes, methylation.index, strict=True))),
        ("genes-hg19", 0): tsv(places, "TP53 | TP53 | chr17 | 7565097 | 7590856 | -"),
        ("genes-hg38", 0): tsv(places, "ENSG00000141510.15 | TP53 | chr17 | 7661779 | 7687550 | -"),
        ("hgnc", 0): tsv("hgnc_id | symbol | status | alias_symbol | prev_symbol", "HGNC:1722 | CDK1 | Approved | CDC28A|P34CDC2 | CDC2"),
        ("collectri", 0): "source,target,weight,resources,references,sign_decision\nTP53,MDM2,1,x,1;2,PMID\n",
        ("trrust", 0): tsv("TP53 | MDM2 | Activation | 1;2", "TP53 | BCL2 | Repression | 3"),
        ("omnipath", 0): tsv(OMNIPATH_HEADER, "COMPLEX:P1_P2 | P3 | CCND1_CDK4 | RB1 | True | False | True | True | False | True | post_translational"),
        ("progeny", 0): progeny_table([("p53", "MDM2", 2.5, 1e-9), ("p53", "MYC", -1, 0.01)]),
        ("hallmark", 0): sets,
        ("reactome", 0): _zip("ReactomePathways.gmt", sets),
        ("superpathway", 0): _tar({
            "db/PID0/graph": "protein\tTP53\n",
            "db/PID0/INFO": "DESC:\n",
            "db/PID1/graph": graph,
            "db/PID1/INFO": "DESC: Breast cancer\n  textbook links\n",
        }),
        ("cbioportal-demo", 0): _tar({
            "demo/data_mrna_seq_v2_rsem.txt": _text(2**expression, "Hugo_Symbol").decode(),
            "demo/data_cna.txt": _text(calls, "Hugo_Symbol").decode(),
            "demo/LICENSE": "Simulated data.",
        }),
        ("gse6462", 0): gzip.compress(
            tsv(" | ".join(["!Sample_title", *times]), " | ".join(["!Sample_geo_accession", *arrays]), "!series_matrix_table_begin").encode()
            + _text(by_probe, "ID_REF")
        ),
        ("gse6462", 1): gzip.compress(
            tsv("^Annotation", "!platform_table_begin", "ID | Gene title | Gene symbol", *(f"{n}_at | a gene | {g}" for n, g in enumerate(genes))).encode()
        ),
    }  # fmt: skip
    return {
        path_of(*key): content.encode() if isinstance(content, str) else content
        for key, content in contents.items()
    }


def progeny_table(members):
    """From the pathway, gene, weight and p-value of each record."""
    rows = (
        f"P{number} | {gene} | protein | PROGENy | {label} | {value} | {number}"
        for number, (pathway, gene, weight, p) in enumerate(members)
        for label, value in (("pathway", pathway), ("weight", weight), ("p_value", p))
    )
    return tsv("uniprot | genesymbol | entity_type | source | label | value | record_id", *rows)


def _text(table, corner):
    return table.to_csv(sep="\t", index_label=corner).encode()


def _zip(name, text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


def _tar(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()
