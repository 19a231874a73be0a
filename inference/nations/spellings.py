"""What else national teams are called: nicknames, codes, and official or former names."""

import re

TAKES_ARTICLE = re.compile(
    r"Bahamas|Gambia|Maldives|Netherlands|Philippines|Seychelles|UAE|USA|United .*"
    r"|Republic of .*|.* (?:Islands|Republic)"
)
# For where the whole name would not fit, or would be said too often.
SHORT_NAMES = {
    "Antigua and Barbuda": "Antigua",
    "Bosnia and Herzegovina": "Bosnia",
    "Saint Kitts and Nevis": "St Kitts",
    "Saint Vincent and the Grenadines": "St Vincent",
    "São Tomé and Príncipe": "São Tomé",
    "Trinidad and Tobago": "Trinidad",
    "Turks and Caicos Islands": "Turks and Caicos",
    "United Arab Emirates": "UAE",
    "United States": "USA",
    "United States Virgin Islands": "US Virgin Islands",
}

SPELLINGS = {
    "Algeria": ("ALG", "Les Fennecs", "Desert Foxes"),
    "Argentina": ("ARG", "La Albiceleste"),
    "Australia": ("AUS", "Socceroos", "Aussies"),
    "Austria": ("AUT", "Österreich"),
    "Belgium": ("BEL",),
    "Bosnia and Herzegovina": ("BIH", "Bosnia-Herzegovina"),
    "Brazil": ("BRA", "Brasil", "Seleção", "Canarinho"),
    "Cameroon": ("CMR", "Cameroun", "Indomitable Lions"),
    "Canada": ("CAN",),
    "Cape Verde": ("CPV", "Cabo Verde", "Blue Sharks"),
    "Chile": ("CHI", "La Roja"),
    "China": ("CHN", "China PR"),
    "Colombia": ("COL", "Los Cafeteros"),
    "Congo": ("Congo-Brazzaville", "Republic of the Congo"),
    "Costa Rica": ("CRC", "Los Ticos"),
    "Croatia": ("CRO", "Hrvatska", "Vatreni"),
    "Czech Republic": ("CZE", "Czechia"),
    "DR Congo": ("COD", "DRC", "Congo DR", "Democratic Republic of the Congo", "Zaire"),
    "Denmark": ("DEN", "Danmark"),
    "Egypt": ("EGY", "Pharaohs"),
    "England": ("ENG", "Three Lions"),
    "Eswatini": ("Swaziland",),
    "France": ("FRA", "Les Bleus"),
    "Germany": ("GER", "Deutschland", "Die Mannschaft"),
    "Ghana": ("GHA", "Black Stars"),
    "Greece": ("GRE", "Hellas"),
    "Iceland": ("ISL",),
    "Iran": ("IRN", "IR Iran", "Team Melli"),
    "Iraq": ("IRQ",),
    "Italy": ("ITA", "Italia", "Azzurri"),
    "Ivory Coast": ("CIV", "Côte d’Ivoire", "Les Éléphants"),
    "Jamaica": ("Reggae Boyz",),
    "Japan": ("JPN", "Samurai Blue"),
    "Kyrgyzstan": ("Kyrgyz Republic",),
    "Mexico": ("MEX", "El Tri"),
    "Morocco": ("MAR", "Maroc", "Atlas Lions"),
    "Myanmar": ("Burma",),
    "Netherlands": ("NED", "Holland", "Nederland", "Oranje", "Dutch"),
    "New Zealand": ("NZL", "NZ", "All Whites"),
    "Nigeria": ("NGA", "Super Eagles"),
    "North Korea": ("PRK", "Korea DPR", "DPRK"),
    "Northern Ireland": ("NIR", "NI"),
    "Norway": ("NOR", "Norge"),
    "Panama": ("PAN",),
    "Paraguay": ("PAR",),
    "Poland": ("POL", "Polska"),
    "Portugal": ("POR",),
    "Republic of Ireland": ("IRL", "ROI", "Ireland", "Éire"),
    "Saint Kitts and Nevis": ("St Kitts and Nevis",),
    "Saint Lucia": ("St Lucia",),
    "Saint Vincent and the Grenadines": ("St Vincent and the Grenadines",),
    "Saudi Arabia": ("KSA", "Green Falcons"),
    "Scotland": ("SCO",),
    "Senegal": ("SEN", "Lions of Teranga"),
    "Serbia": ("SRB",),
    "Slovakia": ("SVK",),
    "Slovenia": ("SVN",),
    "South Africa": ("RSA", "Bafana Bafana"),
    "South Korea": ("KOR", "Korea", "Korea Republic", "Republic of Korea"),
    "Spain": ("ESP", "España", "La Roja"),
    "Sweden": ("SWE", "Sverige"),
    "Switzerland": ("SUI", "Swiss", "Schweiz", "Suisse"),
    "Taiwan": ("Chinese Taipei",),
    "Timor-Leste": ("East Timor",),
    "Tunisia": ("TUN", "Eagles of Carthage"),
    "Turkey": ("TUR", "Türkiye"),
    "United Arab Emirates": ("UAE",),
    "United States": ("USA", "US", "USMNT", "America", "United States of America"),
    "United States Virgin Islands": ("US Virgin Islands",),
    "Uruguay": ("URU", "La Celeste"),
    "Wales": ("WAL", "Cymru"),
}


def short_name(team: str) -> str:
    return SHORT_NAMES.get(team, team)


def with_article(team: str) -> str:
    """As it stands in a sentence: “Spain”, but “the Netherlands”."""
    return f"the {team}" if TAKES_ARTICLE.fullmatch(team) else team
