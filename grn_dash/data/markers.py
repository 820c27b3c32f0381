"""Genes that mark the normal cells in a tumour sample. Model-labelled, from textbook biology.

Each is a structural or surface gene of its lineage, which tumours of other lineages seldom express.
"""

_MARKERS = {
    "T cells": "CD2 CD3D CD3E CD3G CD247 CD5 CD6 CD96 LCK ITK SH2D1A TRAT1 SIRPG UBASH3A GZMK "
    "CD8A NKG7 CST7",
    "B cells": "CD19 MS4A1 CD79A CD79B FCRLA FCRL5 FCRL2 TNFRSF17 TNFRSF13B POU2AF1 MZB1 JCHAIN "
    "IGJ BLK VPREB3 CD27",
    "Myeloid cells": "CD14 CD163 CD68 CD86 C1QA C1QB C1QC AIF1 TYROBP FCER1G LAPTM5 MS4A4A MS4A6A "
    "VSIG4 C3AR1 CSF1R CYBB ITGB2",
    "Fibroblasts": "COL1A1 COL1A2 COL3A1 COL5A1 COL5A2 COL6A3 DCN LUM FAP POSTN THBS2 SFRP2 ASPN "
    "FBN1 AEBP1 CDH11",
    "Endothelium": "PECAM1 CDH5 VWF CD34 ESAM ROBO4 TIE1 TEK KDR CLEC14A EMCN MYCT1 ECSCR MMRN2 "
    "PLVAP CD93",
    "Fat": "ADIPOQ PLIN1 PLIN4 GPD1 CIDEC CIDEA ADH1B FABP4 AQP7 LIPE TUSC5 TRARG1 RBP4 HSPB7",
    # The basal layer of normal glands: keratins alone would mark basal-like tumours too.
    "Myoepithelium": "TP63 KRT14 KRT5 COL17A1 CNN1 MYH11 OXTR ACTG2 DST SMR3B LAMA3 SCN4B",
    "Neurons": "SNAP25 SYT1 SYN2 NEFL NEFM SLC17A7 SLC12A5 GABRA1 GABRG2 CAMK2A RBFOX3 SV2B",
    "Oligodendrocytes": "MBP MOG MAG MOBP OPALIN ERMN CLDN11 KLK6 CNDP1 NKX6-2",
}
MARKERS = {cell_type: genes.split() for cell_type, genes in _MARKERS.items()}
