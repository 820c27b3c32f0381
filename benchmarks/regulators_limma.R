# limma-trend for benchmarks.regulators: Rscript regulators_limma.R EXPRESSION SAMPLES FIRST OUT
# SAMPLES has the columns sample, group and perhaps pair. FIRST is the group whose effect is wanted.
library(limma)
given <- commandArgs(trailingOnly = TRUE)
values <- as.matrix(read.delim(given[1], row.names = 1, check.names = FALSE, na.strings = ""))
samples <- read.delim(given[2])
samples$first <- samples$group == given[3]
design <- model.matrix(if ("pair" %in% names(samples)) ~ first + pair else ~first, samples)
fit <- eBayes(lmFit(values[, samples$sample], design), trend = TRUE)
write.csv(topTable(fit, 2, number = Inf), given[4])
