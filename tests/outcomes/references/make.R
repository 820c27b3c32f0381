# Writes the simulated patients in this folder, and what R says about them: Rscript make.R
# The committed files are from R 4.2.2, survival 3.5-3, glmnet 4.1-6 and cluster 2.1.4.
suppressMessages({library(survival); library(glmnet); library(cluster)})
set.seed(2013)
save <- function(table, name) {
  write.table(table, paste0(name, ".tsv"), sep = "\t", quote = FALSE, row.names = FALSE)
}

# Times are multiples of 30 days, so that ties abound, and some are 0. Group D dies out.
n <- 160
d <- data.frame(
  sample = sprintf("S%03d", 1:n),
  group = sample(LETTERS[1:4], n, TRUE, c(0.4, 0.3, 0.2, 0.1)),
  age = round(rnorm(n, 60, 10)),
  stage = sample(c("I", "II", "III"), n, TRUE, c(0.55, 0.3, 0.15)),
  marker = round(rnorm(n), 3)
)
hazard <- c(A = 1, B = 1.6, C = 0.4, D = 6)[d$group] * exp(0.03 * (d$age - 60) + 0.3 * d$marker)
death <- rexp(n, hazard / 1500)
lost <- runif(n, 0, 3500)
d$os_days <- 30 * round(pmin(death, lost) / 30)
d$os_event <- as.integer(death <= lost)
d$age[c(5, 50, 95)] <- NA
save(d, "patients")

fit <- survfit(Surv(os_days, os_event) ~ group, d)
name <- function(strata) sub("group=", "", strata)
with(summary(fit, censored = TRUE), save(data.frame(
  group = name(strata), time, at_risk = n.risk, events = n.event, censored = n.censor,
  survival = surv, lower, upper
), "curves"))
with(summary(fit, times = seq(0, 3000, 500), extend = TRUE), save(data.frame(
  group = name(strata), time, at_risk = n.risk
), "at_risk"))
overall <- survdiff(Surv(os_days, os_event) ~ group, d)
table <- summary(fit)$table
save(data.frame(
  group = name(rownames(table)), patients = table[, "records"], events = table[, "events"],
  expected = overall$exp, median = table[, "median"], median_lower = table[, "0.95LCL"],
  median_upper = table[, "0.95UCL"]
), "groups")
pairwise <- do.call(rbind, combn(LETTERS[1:4], 2, simplify = FALSE, function(pair) {
  test <- survdiff(Surv(os_days, os_event) ~ group, d[d$group %in% pair, ])
  data.frame(group_a = pair[1], group_b = pair[2], chi_squared = test$chisq, p = test$pvalue)
}))
save(cbind(pairwise, q = p.adjust(pairwise$p, "BH")), "pairwise")

d$per_sd <- d$marker / sd(d$marker)
models <- list(
  plain = coxph(Surv(os_days, os_event) ~ group, d),
  adjusted = coxph(Surv(os_days, os_event) ~ group + age + stage, d),
  trend = coxph(Surv(os_days, os_event) ~ per_sd, d)
)
save(do.call(rbind, lapply(names(models), function(model) with(summary(models[[model]]), data.frame(
  model, hazard_ratio = conf.int[, 1], lower = conf.int[, 3], upper = conf.int[, 4],
  p = coefficients[, 5]
)))), "hazard_ratios")
without <- coxph(Surv(os_days, os_event) ~ age + stage, d)
save(data.frame(
  chi_squared = overall$chisq, logrank_p = overall$pvalue,
  cox_p = c(summary(models$plain)$logtest[3], anova(without, models$adjusted)[2, 4]),
  proportional_hazards_p = sapply(models[1:2], function(m) cox.zph(m)$table["group", "p"]),
  c_index = concordance(Surv(os_days, os_event) ~ marker, d, reverse = TRUE)$concordance
), "tests")

# More features than events, in correlated blocks.
x <- matrix(rnorm(n * 20), n)[, rep(1:20, 6)] + matrix(rnorm(n * 120), n)
x[, 1:3] <- x[, 1:3] + log(hazard)
x <- round(scale(x), 2)
colnames(x) <- sprintf("F%03d", 1:120)
save(x, "features")
# glmnet takes no time of 0, and keeps the censored at risk for a tied event only if times are small.
y <- Surv((d$os_days + 1) / 1e4, d$os_event)
penalties <- 0.9^(8:32)
path <- glmnet(x, y, "cox", lambda = penalties, standardize = FALSE, thresh = 1e-14)
nonzero <- summary(path$beta)
save(data.frame(step = nonzero$j - 1, feature = nonzero$i - 1, coefficient = nonzero$x), "lasso")
fold <- rep_len(0:4, n)
validated <- cv.glmnet(x, y, family = "cox", lambda = penalties, foldid = fold + 1,
                       standardize = FALSE, thresh = 1e-12)
save(data.frame(penalty = penalties, deviance = validated$cvm), "lasso_deviance")

distances <- as.dist(1 - cor(t(x)))
medoids <- pam(distances, 4)
save(data.frame(
  cluster = medoids$clustering - 1, width = silhouette(medoids$clustering, distances)[, 3]
), "pam")
