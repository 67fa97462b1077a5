"""How often the likely true rate's 95% range holds the truth, and how wide it is.

python -m tests.benchmarks.true_rate [--repeats 2000]
"""

import argparse
from itertools import product

from tests.support.audit_simulation import Setting, simulate

TRUE_RATES = (0.5, 0.7, 0.8, 0.9, 0.95, 0.98)
ACCURACIES = (0.7, 0.8, 0.9, 0.95)
AUDIT_SIZES = (30, 50, 100, 200)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2000)
    parser.add_argument("--dialogs", type=int, default=2000)
    parser.add_argument("--each", action="store_true", help="print every setting")
    options = parser.parse_args()
    for lenient, criteria in product((False, True), (1, 10)):
        settings = [
            Setting(*values, criteria, options.dialogs, lenient)
            for values in product(TRUE_RATES, ACCURACIES, AUDIT_SIZES)
        ]
        found = {one: simulate(one, options.repeats, seed) for seed, one in enumerate(settings)}
        print(f"Criteria: {criteria}; the judge errs {'by missing' if lenient else 'both ways'}")
        if options.each:
            for setting, measured in found.items():
                print(f"    {_name(setting)}: {measured.coverage:.1%}, {measured.width:.3f} wide")
        _summarise(found)


def _summarise(found):
    worst = min(found, key=lambda setting: found[setting].coverage)
    mean = sum(measured.coverage for measured in found.values()) / len(found)
    print(f"  coverage: mean {mean:.1%}, worst {found[worst].coverage:.1%} ({_name(worst)})")
    ratios = {
        setting: measured.width / measured.width_of_labels_alone
        for setting, measured in found.items()
        if setting.accuracy >= 0.9 and setting.true_rate <= 0.9
    }
    widest = max(ratios, key=ratios.get)
    print(
        "  width against as many random labels (judge 90% or better, true rate up to 90%): "
        f"{min(ratios.values()):.2f} to {ratios[widest]:.2f} ({_name(widest)})",
        flush=True,
    )


def _name(setting):
    return f"true {setting.true_rate:.0%}, judge {setting.accuracy:.0%}, audit {setting.audit_size}"


if __name__ == "__main__":
    main()
