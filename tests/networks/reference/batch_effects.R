# Writes the simulated input and limma's answer: Rscript batch_effects.R, in this folder.
set.seed(2015)
batch <- rep(c("a", "b", "c"), c(9, 4, 2))
values <- round(matrix(rnorm(6 * 15), 6) + matrix(rnorm(6 * 3, sd = 2), 6)[, factor(batch)], 3)
values[2, 1] <- values[5, c(3, 11)] <- NA
corrected <- limma::removeBatchEffect(values, batch)
table <- data.frame(batch, before = t(values), after = t(corrected))
write.table(table, "batch_effects.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
