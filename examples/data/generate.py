"""Writes the example files beside it. mislinked.csv is linked.csv with a quarter of its responses moved."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

N, MOVED = 300, 75
HEADER = ["sample", "temperature", "pressure", "flow", "line", "strength", "weight", "gloss"]
INTERCEPT = [20.0, 100.0, 5.0]
# By temperature, pressure, flow, line b and line c.
SLOPES = [[0.5, 0.0, -0.1], [2.0, 8.0, 0.0], [0.0, -1.0, 0.6], [3.0, 0.0, 1.0], [-2.0, 5.0, 0.0]]

rng = np.random.default_rng(1)
settings = rng.normal([60, 4, 20], [10, 1, 5], (N, 3)).round(1)
line = rng.choice(["a", "b", "c"], N)
X = np.column_stack([settings, line == "b", line == "c"])
Y = (INTERCEPT + X @ SLOPES + rng.normal(0, [0.5, 1.0, 0.3], (N, 3))).round(2)
moved, order = rng.permutation(N)[:MOVED], np.arange(N)
order[moved] = np.roll(moved, 1)

for name, responses in [("linked.csv", Y), ("mislinked.csv", Y[order])]:
    with Path(__file__).with_name(name).open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(HEADER)
        writer.writerows([f"S{i + 1:03}", *settings[i], line[i], *responses[i]] for i in range(N))

# Patients are linked within a clinic and month. Those differ more than their patients do.
clinic, month = rng.choice(["east", "north", "south", "west"], 480), rng.integers(1, 13, 480)
block = np.unique(np.char.add(clinic, month.astype(str)), return_inverse=True)[1]
age = (rng.normal(55, 10, 48)[block] + rng.normal(0, 5, 480)).round()
dose = (rng.normal(20, 4, 48)[block] + rng.normal(0, 2, 480)).round(1)
pressure = (90 + 0.8 * age - 1.5 * dose + rng.normal(0, 1, 480)).round(1)
pulse = (60 + 0.1 * age + dose + rng.normal(0, 0.7, 480)).round(1)

with Path(__file__).with_name("clinics.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["clinic", "month", "age", "dose", "pressure", "pulse"])
    writer.writerows(zip(clinic, month, age.astype(int), dose, pressure, pulse))

# The dose was joined to a record of age and pressure, within a ward. Links with a low score tend to be wrong.
ward, checked = np.repeat(np.arange(1, 21), 30), rng.random(600) < 0.1
dose = (rng.normal(20, 6, 20)[ward - 1] + rng.normal(0, 3, 600)).round(1)
age = rng.normal(55, 10, 600).round()
pressure = (90 + 0.8 * age - 1.5 * dose + rng.normal(0, 1.5, 600)).round(1)
wrong = ~checked & (rng.random(600) < 0.3)
score = rng.normal(np.where(wrong, 6, 8), 1.5).round(1)
for own in range(1, 21):
    rows = np.flatnonzero(wrong & (ward == own))
    dose[rows] = dose[np.roll(rows, 1)]

with Path(__file__).with_name("joined.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["ward", "checked", "score", "dose", "age", "pressure"])
    writer.writerows(zip(ward, checked.astype(int), score, dose, age.astype(int), pressure))

# A survey's weak signal. A fifth of the wages belong to someone else, and 200 links were checked at random.
schooling, experience = rng.integers(8, 21, 2000), rng.integers(0, 41, 2000)
log_wage = (1.2 + 0.07 * schooling + 0.015 * experience + rng.normal(0, 0.42, 2000)).round(3)
rows = rng.permutation(2000)[:400]
log_wage[rows] = log_wage[np.roll(rows, 1)]
verdict = np.where(np.isin(np.arange(2000), rows), "no", "yes")
verdict[rng.permutation(2000)[200:]] = ""

with Path(__file__).with_name("survey.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["schooling", "experience", "log_wage", "found_right"])
    writer.writerows(zip(schooling, experience, log_wage, verdict))

# A linker's output, with the columns of a cohort (_l) and of a death register (_r). Its probabilities are calibrated.
entry_age, smoker = rng.integers(50, 81, 4000), rng.random(4000) < 0.3
region = rng.choice(["east", "north", "west"], 4000)
years = rng.exponential(15, 4000) / (1.05 ** (entry_age - 65) * 2.0**smoker)
probability = 1 - rng.beta(0.25, 1.4, 4000) * 0.9
rows, partner = np.flatnonzero(rng.random(4000) > probability), np.arange(4000)
partner[rows] = np.roll(rows, 1)
cohort = {
    "unique_id_l": np.arange(4000),
    "age_l": entry_age,
    "smoker_l": smoker,
    "region_l": region,
}
deaths = {"years_r": np.minimum(years, 10).round(2)[partner], "died_r": (years < 10)[partner]}
linked = pd.DataFrame({"match_probability": probability.round(3), **cohort, **deaths})
linked.to_parquet(Path(__file__).with_name("cohort.parquet"), compression="zstd")
