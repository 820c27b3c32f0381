"""The public cohorts, pathways and annotations on offer. Nothing heavy is imported here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from grn_dash.core.errors import InputError


@dataclass(frozen=True)
class Remote:
    """One file. Its `urls` are tried in turn; a `role` of None is worked out on reading."""

    name: str
    role: str | None
    urls: tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """`gives` is the role that it mainly fills; a cohort or a time series starts a new dataset."""

    key: str
    title: str
    gives: str
    about: str
    size: str
    terms: str
    citation: str
    files: tuple[Remote, ...]


@dataclass(frozen=True)
class Platform:
    """One of Xena's TCGA matrices. `samples`, by cohort, includes normal tissue."""

    title: str
    gives: str
    dataset: str
    size: str
    samples: Mapping[str, int]
    probe_map: Remote | None = None


TCGA_COHORTS = {
    "ACC": "Adrenocortical", "BLCA": "Bladder", "BRCA": "Breast", "CESC": "Cervix",
    "CHOL": "Bile duct", "COAD": "Colon", "COADREAD": "Colon and rectum",
    "DLBC": "Large B-cell lymphoma", "ESCA": "Oesophagus", "GBM": "Glioblastoma",
    "GBMLGG": "Glioblastoma and lower-grade glioma", "HNSC": "Head and neck",
    "KICH": "Kidney, chromophobe", "KIRC": "Kidney, clear cell", "KIRP": "Kidney, papillary",
    "LAML": "Acute myeloid leukaemia", "LGG": "Lower-grade glioma", "LIHC": "Liver",
    "LUAD": "Lung adenocarcinoma", "LUNG": "Lung", "LUSC": "Lung, squamous",
    "MESO": "Mesothelioma", "OV": "Ovary", "PAAD": "Pancreas",
    "PCPG": "Phaeochromocytoma and paraganglioma", "PRAD": "Prostate", "READ": "Rectum",
    "SARC": "Sarcoma", "SKCM": "Melanoma", "STAD": "Stomach", "TGCT": "Testis",
    "THCA": "Thyroid", "THYM": "Thymoma", "UCEC": "Endometrium", "UCS": "Uterine carcinosarcoma",
    "UVM": "Uveal melanoma",
}  # fmt: skip

_XENA_TERMS = "Open-tier TCGA data; acknowledge the TCGA Research Network."
_XENA_CITATION = (
    "Goldman et al. 2020, Nature Biotechnology (Xena); Liu et al. 2018, Cell (survival)."
)
_SUPERPATHWAY_COMMIT = "2042df4cff3f5294c5dcb49cf786c6dbf7d122cd"
_OMNIPATH = "https://omnipathdb.org"
_GEO = "https://ftp.ncbi.nlm.nih.gov/geo"


def _xena(name: str, role: str, path: str) -> Remote:
    """Xena has some files gzipped and some plain, and keeps a second copy of its hub."""
    hubs = (
        f"https://tcga.xenahubs.net/download/{path}",
        f"https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/{path.replace('/', '%2F')}",
    )
    endings = (".gz", "") if name.endswith(".gz") else ("", ".gz")
    return Remote(name, role, tuple(hub + ending for hub in hubs for ending in endings))


def _one(name: str, role: str, url: str) -> tuple[Remote]:
    return (Remote(name, role, (url,)),)


_PROBE_MAP = _xena(
    "probe_map_450k.tsv", "probe_map", "probeMap/illuminaMethyl450_hg19_GPL16304_TCGAlegacy"
)

_PROBE_MAP_27K = _xena(
    "probe_map_27k.tsv", "probe_map", "probeMap/illuminaMethyl27K_hg18_gpl8490_TCGAlegacy"
)

# Numbers of samples, from the hub's index of February 2026 as UCSCXenaTools lists it.
_RNA_SEQ = {
    "ACC": 79, "BLCA": 426, "BRCA": 1218, "CESC": 308, "CHOL": 45, "COAD": 329,
    "COADREAD": 434, "DLBC": 48, "ESCA": 196, "GBM": 172, "GBMLGG": 702, "HNSC": 566,
    "KICH": 91, "KIRC": 606, "KIRP": 323, "LAML": 173, "LGG": 530, "LIHC": 423, "LUAD": 576,
    "LUNG": 1129, "LUSC": 553, "MESO": 87, "OV": 308, "PAAD": 183, "PCPG": 187, "PRAD": 550,
    "READ": 105, "SARC": 265, "SKCM": 474, "STAD": 450, "TGCT": 156, "THCA": 572,
    "THYM": 122, "UCEC": 201, "UCS": 57, "UVM": 80,
}  # fmt: skip
_U133A = {"GBM": 539, "LUSC": 133, "OV": 593}
_HM450 = {
    "ACC": 80, "BLCA": 434, "BRCA": 888, "CESC": 312, "CHOL": 45, "COAD": 337,
    "COADREAD": 443, "DLBC": 48, "ESCA": 202, "GBM": 155, "GBMLGG": 685, "HNSC": 580,
    "KICH": 66, "KIRC": 480, "KIRP": 321, "LAML": 194, "LGG": 530, "LIHC": 429, "LUAD": 492,
    "LUNG": 907, "LUSC": 415, "MESO": 87, "OV": 10, "PAAD": 195, "PCPG": 187, "PRAD": 549,
    "READ": 106, "SARC": 269, "SKCM": 476, "STAD": 398, "TGCT": 156, "THCA": 571,
    "THYM": 126, "UCEC": 478, "UCS": 57, "UVM": 80,
}  # fmt: skip
_HM27 = {
    "BRCA": 345, "COAD": 203, "COADREAD": 276, "GBM": 288, "KIRC": 418, "KIRP": 21,
    "LAML": 194, "LUAD": 151, "LUNG": 311, "LUSC": 160, "OV": 616, "READ": 73, "STAD": 141,
    "UCEC": 118,
}  # fmt: skip
# By what follows the cohort in an entry's key.
TCGA_PLATFORMS = {
    "": Platform("RNA-seq", "expression", "HiSeqV2", "70 MB", _RNA_SEQ),
    "-array": Platform("U133A array", "expression", "HT_HG-U133A", "70 MB", _U133A),
    "-methylation": Platform(
        "450k array", "methylation", "HumanMethylation450", "700 MB", _HM450, _PROBE_MAP
    ),
    "-methylation27": Platform(
        "27k array", "methylation", "HumanMethylation27", "70 MB", _HM27, _PROBE_MAP_27K
    ),
}

FIXED = (
    Entry(
        "superpathway",
        "UCSC SuperPathway",
        "pathway",
        "1,232 named pathways from NCI-PID, Reactome, BioCarta and KEGG, merged into one.",
        "1 MB",
        "The repository states no licence.",
        "Vaske et al. 2010, Bioinformatics; github.com/ucscCancer/superpathway_db.",
        _one(
            "superpathway.tar.gz",
            "pathway",
            f"https://github.com/ucscCancer/superpathway_db/archive/{_SUPERPATHWAY_COMMIT}.tar.gz",
        ),
    ),
    Entry(
        "omnipath",
        "OmniPath",
        "pathway",
        "Signed links between proteins and complexes, from many curated signalling databases.",
        "about 10 MB",
        "The links that are free for academic use; each source database has its own terms.",
        "Türei et al. 2021, Molecular Systems Biology.",
        _one(
            "omnipath.tsv",
            "pathway",
            f"{_OMNIPATH}/interactions?datasets=omnipath&fields=type&format=tsv&genesymbols=1"
            "&license=academic&organisms=9606",
        ),
    ),
    Entry(
        "collectri",
        "CollecTRI",
        "gold",
        "About 43,000 signed links from transcription factors to their targets.",
        "a few MB",
        "CC BY 4.0; its source databases have their own terms.",
        "Müller-Dott et al. 2023, Nucleic Acids Research.",
        _one(
            "collectri.csv",
            "gold",
            "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv?download=1",
        ),
    ),
    Entry(
        "trrust",
        "TRRUST",
        "gold",
        "About 8,400 links from transcription factors to their targets, from the literature.",
        "0.3 MB",
        "CC BY-SA 4.0.",
        "Han et al. 2018, Nucleic Acids Research.",
        _one("trrust.tsv", "gold", "https://www.grnpedia.org/trrust/data/trrust_rawdata.human.tsv"),
    ),
    Entry(
        "hallmark",
        "MSigDB Hallmark",
        "gene_sets",
        "50 gene sets of well-defined biological states.",
        "0.05 MB",
        "CC BY 4.0.",
        "Liberzon et al. 2015, Cell Systems.",
        _one(
            "hallmark.gmt",
            "gene_sets",
            "https://data.broadinstitute.org/gsea-msigdb/msigdb/release/2025.1.Hs/"
            "h.all.v2025.1.Hs.symbols.gmt",
        ),
    ),
    Entry(
        "progeny",
        "PROGENy",
        "gene_sets",
        "The genes that respond to each of 14 signalling pathways, with weights.",
        "tens of MB",
        "Apache 2.0, through OmniPath.",
        "Schubert et al. 2018, Nature Communications.",
        _one(
            "progeny.tsv",
            "gene_sets",
            f"{_OMNIPATH}/annotations?databases=PROGENy&license=academic",
        ),
    ),
    Entry(
        "reactome",
        "Reactome",
        "gene_sets",
        "The genes of every human Reactome pathway, in its current release.",
        "0.3 MB",
        "CC0.",
        "The Reactome Knowledgebase, reactome.org.",
        _one(
            "reactome.gmt.zip",
            "gene_sets",
            "https://reactome.org/download/current/ReactomePathways.gmt.zip",
        ),
    ),
    Entry(
        "hgnc",
        "HGNC gene names",
        "aliases",
        "Matches Ensembl and Entrez ids and old symbols to current symbols.",
        "under 20 MB",
        "Free of restrictions.",
        "HUGO Gene Nomenclature Committee, genenames.org.",
        _one(
            "hgnc.tsv",
            "aliases",
            "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/"
            "hgnc_complete_set.txt",
        ),
    ),
    Entry(
        "genes-hg19",
        "Gene coordinates, hg19",
        "gene_coordinates",
        "Turns copy-number segments on hg19 (GRCh37) into genes.",
        "5 MB",
        "Open access.",
        "GENCODE v24, through UCSC Xena.",
        (
            _xena(
                "genes_hg19.tsv",
                "gene_coordinates",
                "probeMap/hugo_gencode_good_hg19_V24lift37_probemap",
            ),
        ),
    ),
    Entry(
        "genes-hg38",
        "Gene coordinates, hg38",
        "gene_coordinates",
        "Turns copy-number segments on hg38 (GRCh38) into genes.",
        "a few MB",
        "Open access.",
        "GENCODE v23, through UCSC Xena.",
        _one(
            "genes_hg38.tsv",
            "gene_coordinates",
            "https://toil-xena-hub.s3.us-east-1.amazonaws.com/download/"
            "probeMap%2Fgencode.v23.annotation.gene.probemap",
        ),
    ),
    Entry(
        "probes-450k",
        "Methylation 450k probe map",
        "probe_map",
        "The gene of each Illumina 450k probe, which covers most 27k probes too.",
        "tens of MB",
        "Open access.",
        "GEO platform GPL16304, through UCSC Xena.",
        (_PROBE_MAP,),
    ),
    Entry(
        "gse6462",
        "MCF-7 time course (GSE6462)",
        "series",
        "Breast cancer cells after EGF or heregulin, as used by Baur and Bozdag.",
        "tens of MB",
        "Public in GEO.",
        "Nagashima et al. 2007, Journal of Biological Chemistry.",
        (
            *_one(
                "GSE6462_series_matrix.txt.gz",
                "series",
                f"{_GEO}/series/GSE6nnn/GSE6462/matrix/GSE6462_series_matrix.txt.gz",
            ),
            *_one(
                "GPL570.annot.gz",
                "probe_map",
                f"{_GEO}/platforms/GPLnnn/GPL570/annot/GPL570.annot.gz",
            ),
        ),
    ),
)
# The entries that are offered where a role is lacking, the likeliest first.
USUAL = {
    "pathway": ("superpathway", "omnipath"),
    "gold": ("collectri",),
    "gene_sets": ("hallmark", "progeny"),
}


def tcga_platforms(cohort: str, gives: str) -> dict[str, str]:
    """The platforms of one layer of a cohort, as "RNA-seq, 308 samples", the largest first."""
    found = {e: p for e, p in TCGA_PLATFORMS.items() if p.gives == gives and cohort in p.samples}
    endings = sorted(found, key=lambda ending: -found[ending].samples[cohort])
    return {e: f"{found[e].title}, {found[e].samples[cohort]:,} samples" for e in endings}


def tcga(cohort: str, ending: str = "") -> Entry:
    """`ending` is a key of `TCGA_PLATFORMS`."""
    key, folder = f"tcga-{cohort.lower()}", f"TCGA.{cohort}.sampleMap"
    platform = TCGA_PLATFORMS[ending]
    offered = tcga_platforms(cohort, platform.gives)
    if ending not in offered:
        raise InputError(
            f"TCGA {cohort} has no {platform.title}. Its {platform.gives} is in "
            f"{' and '.join(key + other for other in offered)}."
        )
    title = f"TCGA {cohort} ({TCGA_COHORTS[cohort]}{f', {platform.title}' * bool(ending)})"
    files = [_xena(f"{platform.gives}.tsv.gz", platform.gives, f"{folder}/{platform.dataset}")]
    if platform.probe_map:
        about = f"Methylation ({offered[ending]}) with its probe map"
        files.append(platform.probe_map)
    else:
        about = f"Expression ({offered[ending]}), copy number, clinical data and survival"
        calls = f"{folder}/Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes"
        files += [
            _xena("copy_number.tsv.gz", "copy_number", calls),
            _xena("survival.tsv", "clinical", f"survival/{cohort}_survival.txt"),
            _xena("clinical.tsv", "clinical", f"{folder}/{cohort}_clinicalMatrix"),
        ]
    largest = next(iter(offered))
    advice = f" {key}{largest} has more: {offered[largest]}." * (largest != ending)
    return Entry(
        key + ending,
        title,
        platform.gives,
        f"{about}, from UCSC Xena.{advice}",
        f"up to about {platform.size}",
        _XENA_TERMS,
        _XENA_CITATION,
        tuple(files),
    )


def cbioportal(study: str) -> Entry:
    if not re.fullmatch(r"[A-Za-z0-9_]{2,100}", study):
        raise InputError(
            f"“{study}” is not a cBioPortal study id. An id, such as brca_metabric, ends the "
            "address of the study's page."
        )
    url = f"https://datahub.assets.cbioportal.org/{study}.tar.gz"
    return Entry(
        f"cbioportal-{study}",
        study,
        "expression",
        "Any cBioPortal study, by the id that ends the address of its page.",
        "from 1 MB to about 1 GB",
        "Each study has its own LICENSE file; many are ODbL.",
        "Cerami et al. 2012, Cancer Discovery; and the study's own paper.",
        (Remote(f"{study}.tar.gz", None, (url,)),),
    )


def find_entry(key: str) -> Entry:
    """By a fixed key, or as tcga-brca, tcga-brca-methylation or cbioportal-STUDY."""
    if found := [entry for entry in FIXED if entry.key == key.lower()]:
        return found[0]
    if key.lower().startswith("cbioportal-"):
        return cbioportal(key.partition("-")[2])
    match = re.fullmatch(r"tcga-([a-z]+)(.*)", key.lower())
    if match and match[1].upper() in TCGA_COHORTS and match[2] in TCGA_PLATFORMS:
        return tcga(match[1].upper(), match[2])
    raise InputError(
        f"There is no public data named “{key}”. Choose from {', '.join(e.key for e in FIXED)}, "
        f"cbioportal-STUDY, {', '.join(f'tcga-COHORT{ending}' for ending in TCGA_PLATFORMS)}, "
        "where COHORT is one of "
        f"{', '.join(TCGA_COHORTS).lower()}."
    )


def listing() -> list[Entry]:
    """Every kind of entry, with one example each of those that take a name."""
    cohorts = [tcga("BRCA"), tcga("OV", "-array"), tcga("BRCA", "-methylation")]
    return [*cohorts, tcga("OV", "-methylation27"), cbioportal("brca_metabric"), *FIXED]


def usual_advice(role: str) -> str:
    """A sentence, with its leading space, on the keys that may stand for a file in this role."""
    if role not in USUAL:
        return ""
    return f" In place of a file, {' or '.join(USUAL[role])} downloads a public one."
