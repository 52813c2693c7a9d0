"""Models from engineering and finance, with their published inputs. β starts at the published constants."""

from .entry import Entry, normal, triangular, uniform
from .typesetting import stacked

PORTFOLIO = Entry(
    key="portfolio",
    title="Portfolio",
    latex_at=lambda b: rf"{b[0]}\,x_1 x_3 {b[1].added}\,x_2 x_4",
    about="Two holdings, each a price's move times an amount.",
    source="Kucherenko, Tarantola and Annoni (2012)",
    text=lambda b: f"{b[0]}*x1*x3 + {b[1]}*x2*x4",
    beta=(1, 1),
    beta_range=(-10, 10),
    reaches=((-3, 3),) * 2,
    laws={"x1": normal(0, 4), "x2": normal(0, 2), "x3": normal(250, 200), "x4": normal(400, 300)},
    published={("x1", "x2"): 0.3, ("x3", "x4"): -0.3},
    rho=0.3,
    stake="How much might an investor gain or lose on two holdings?",
    meanings={
        "x1": ("Price move A", ""),
        "x2": ("Price move B", ""),
        "x3": ("Amount of A", ""),
        "x4": ("Amount of B", ""),
    },
)

BOREHOLE = Entry(
    key="borehole",
    title="Borehole",
    latex_at=lambda b: (
        r"\frac{2\pi T_u (H_u - H_l)}{\ln\frac{r}{r_w} \bigl(1"
        rf" {b[1].added} {{\cdot}} \frac{{T_u}}{{T_l}}\bigr)"
        rf" {b[0].added} {{\cdot}} \frac{{L T_u}}{{r_w^2 K_w}}}}"
    ),
    about="Water flow between two aquifers. So that the logarithm stays positive, rw is cut to "
    "[0.01, 0.19], 5.6 standard deviations out, and r to at least 1, 7.7 out.",
    source="Harper and Gupta (1983)",
    text=lambda b: f"2*pi*Tu*(Hu - Hl) / (ln(r/rw)*(1 + {b[1]}*Tu/Tl) + {b[0]}*L*Tu/(rw^2*Kw))",
    beta=(2, 1),
    beta_range=(0, 10),
    reaches=((0, 10),) * 2,
    laws={
        "rw": normal(0.1, 0.0161812, min=0.01, max=0.19),
        "r": {"law": "lognormal", "log_mean": 7.71, "log_sd": 1.0056, "min": 1},
        "Tu": uniform(63070, 115600),
        "Hu": uniform(990, 1110),
        "Tl": uniform(63.1, 116),
        "Hl": uniform(700, 820),
        "L": uniform(1120, 1680),
        "Kw": uniform(9855, 12045),
    },
    pair=(3, 5),
    stake="How fast could water leak down a borehole through a store of nuclear waste?",
    meanings={
        "rw": ("Hole radius", "m"),
        "r": ("Radius of influence", "m"),
        "Tu": ("Upper transmissivity", "m²/yr"),
        "Hu": ("Upper head", "m"),
        "Tl": ("Lower transmissivity", "m²/yr"),
        "Hl": ("Lower head", "m"),
        "L": ("Hole length", "m"),
        "Kw": ("Hole conductivity", "m/yr"),
    },
)

WING_WEIGHT = Entry(
    key="wing",
    title="Wing weight",
    latex_at=lambda b: stacked(
        r"0.036\, S_w^{0.758} W_{fw}^{0.0035} q^{0.006} \lambda^{0.04}",
        rf"\times \bigl(\tfrac{{A}}{{\cos^2\Lambda}}\bigr)^{{{b[0]}}}"
        r"\bigl(\tfrac{100\,t_c}{\cos\Lambda}\bigr)^{-0.3}",
        rf"\times (N_z W_{{dg}})^{{{b[1]}}} + S_w W_p",
    ),
    about="The weight of a light aircraft's wing. Λ, the sweep, is in degrees; λ is the taper.",
    source="Forrester, Sóbester and Keane (2008)",
    text=lambda b: (
        f"0.036*Sw^0.758*Wfw^0.0035*(A/cos(sweep*pi/180)^2)^{b[0]}*q^0.006*taper^0.04"
        f"*(100*tc/cos(sweep*pi/180))^(-0.3)*(Nz*Wdg)^{b[1]} + Sw*Wp"
    ),
    beta=(0.6, 0.49),
    beta_range=(0, 2),
    reaches=((0, 1.2),) * 2,
    laws={
        "Sw": uniform(150, 200),
        "Wfw": uniform(220, 300),
        "A": uniform(6, 10),
        "sweep": uniform(-10, 10),
        "q": uniform(16, 45),
        "taper": uniform(0.5, 1),
        "tc": uniform(0.08, 0.18),
        "Nz": uniform(2.5, 6),
        "Wdg": uniform(1700, 2500),
        "Wp": uniform(0.025, 0.08),
    },
    pair=(0, 8),
    stake="How heavy will a light aircraft's wing be? Every pound of it is a pound less of payload.",
    meanings={
        "Sw": ("Wing area", "ft²"),
        "Wfw": ("Fuel weight", "lb"),
        "A": ("Aspect ratio", ""),
        "sweep": ("Sweep", "°"),
        "q": ("Dynamic pressure", "lb/ft²"),
        "taper": ("Taper", ""),
        "tc": ("Thickness ratio", ""),
        "Nz": ("Load factor", ""),
        "Wdg": ("Gross weight", "lb"),
        "Wp": ("Paint weight", "lb/ft²"),
    },
    symbols={"sweep": "Λ", "taper": "λ"},
)

FLOOD = Entry(
    key="flood",
    title="Flood",
    latex_at=lambda b: (
        rf"{b[0]}\,Z_v + \Bigl(\tfrac{{Q}}{{K_s B \sqrt{{(Z_m - Z_v)/L}}}}\Bigr)"
        f"^{{{b[1]}}}"
    ),
    about="A river's level in metres. Ks is Strickler's friction coefficient, higher for a smoother bed.",
    source="Inputs as in Il Idrissi's thesis",
    text=lambda b: f"{b[0]}*Zv + (Q / (Ks*B*sqrt((Zm - Zv)/L)))^{b[1]}",
    beta=(1, 0.6),
    beta_range=(0, 2),
    reaches=((0, 2), (0, 1.2)),
    laws={
        "Q": {"law": "gumbel", "location": 1013, "scale": 558, "min": 500, "max": 3000},
        "Ks": normal(30, 7, min=15, max=55),
        "Zv": triangular(49, 50, 51),
        "Zm": triangular(54, 55, 56),
        "L": triangular(4990, 5000, 5010),
        "B": triangular(295, 300, 305),
    },
    published={("Q", "Ks"): 0.5, ("Zv", "Zm"): 0.3, ("L", "B"): 0.3},
    stake="How high will the river rise in the year's worst flood? The dyke must be higher.",
    meanings={
        "Q": ("Flow", "m³/s"),
        "Ks": ("Friction", "m¹⁄³/s"),
        "Zv": ("Downstream bed", "m"),
        "Zm": ("Upstream bed", "m"),
        "L": ("Length", "m"),
        "B": ("Width", "m"),
    },
)

CANTILEVER = Entry(
    key="cantilever",
    title="Cantilever beam",
    latex_at=lambda b: (
        rf"\frac{{4L^3}}{{E w t}} \sqrt{{\Bigl(\frac{{{b[0]}\,F_X}}{{w^2}}\Bigr)^2"
        rf" + \Bigl(\frac{{{b[1]}\,F_Y}}{{t^2}}\Bigr)^2}}"
    ),
    about="How far a beam's tip moves under two loads. It fails above 0.066. The width w and thickness t "
    "are cut 7 standard deviations below their means, to stay positive.",
    source="Inputs as in Demange-Chryst's work on target Shapley effects",
    text=lambda b: f"4*L^3/(E*w*t) * sqrt(({b[0]}*FX/w^2)^2 + ({b[1]}*FY/t^2)^2)",
    beta=(1, 1),
    beta_range=(0, 5),
    reaches=((0, 5),) * 2,
    laws={
        "FX": {"law": "lognormal", "mean": 556.8, "sd": 44.544},
        "FY": {"law": "lognormal", "mean": 453.6, "sd": 36.288},
        "E": {"law": "lognormal", "mean": 2e11, "sd": 1.2e10},
        "w": normal(0.062, 0.0062, min=0.0186),
        "t": normal(0.0987, 0.00987, min=0.02961),
        "L": normal(4.29, 0.429),
    },
    published={("w", "t"): -0.55, ("w", "L"): 0.45, ("t", "L"): 0.45},
    pair=(3, 4),
    rho=-0.55,
    threshold=0.066,
    stake="How far will a loaded beam's tip move? Past 6.6 cm, the beam fails.",
    meanings={
        "FX": ("Side load", "N"),
        "FY": ("Vertical load", "N"),
        "E": ("Stiffness", "Pa"),
        "w": ("Width", "m"),
        "t": ("Thickness", "m"),
        "L": ("Length", "m"),
    },
)
