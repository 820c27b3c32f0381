# Simulates a small experiment and writes limma's results for it. Run in this folder.
# The committed files are from limma 3.54.1.
library(limma)
set.seed(1)
samples <- data.frame(
  sample = sprintf("s%02d", 1:12),
  group = rep(c("control", "treated"), 6),
  line = rep(paste0("line", 1:6), each = 2),
  dose = round(runif(12, 0, 5), 2),
  series = rep(c("a", "b", "c"), each = 4),
  hour = rep(c(0, 1, 4, 12), 3)
)
level <- runif(150, 2, 12)
noise <- (0.15 + 1.5 / level) * sqrt(6 / rchisq(150, 6))
values <- level + noise * matrix(rnorm(150 * 12), 150)
values[1:25, samples$group == "treated"] <- values[1:25, samples$group == "treated"] + rnorm(25)
values[sample(length(values), 30)] <- NA
values <- round(values, 3)
dimnames(values) <- list(sprintf("GENE%03d", 1:150), samples$sample)

tested <- function(name, formula, coef) {
  fit <- eBayes(lmFit(values, model.matrix(formula, samples)), trend = TRUE)
  table <- topTable(fit, coef, number = Inf, sort.by = "none")
  is_t <- length(coef) == 1
  # limma's F assumes that no value is missing, so the test compares it for whole genes only.
  data.frame(
    design = name, gene = rownames(table),
    log2_fold_change = if (is_t) signif(table$logFC, 9) else NA,
    statistic = signif(if (is_t) table$t else table$F, 9),
    p = signif(table$P.Value, 9), q = signif(table$adj.P.Val, 9)
  )
}
results <- rbind(
  tested("groups", ~group, 2),
  tested("paired", ~ group + line + dose, 2),
  tested("trait", ~ dose + group, 2),
  tested("time", ~ factor(hour) + series, 2:4)
)
save <- function(table, file) write.table(table, file, sep = "\t", quote = FALSE, row.names = FALSE)
save(data.frame(gene = rownames(values), values), "expression.tsv")
save(samples, "samples.tsv")
save(results, "limma.tsv")
