"""The heuristic's weights.

Worth is in points. In co-op, healing an URGENT animal counts as URGENT_WORTH of them.
"""

# How hard it is to gather a potion: 1 / (the faces that show it + OTHER_WAYS), by these factors.
OTHER_WAYS = 0.5
SECONDARY_HARDNESS = 0.9
SPECIALTY_HARDNESS = 0.9
ICON_HARDNESS = 0.8
POT_FACES = 2.5  # a drafting pot offers each colour about as often as this many faces would
HALF_MIXED = 0.05  # the relief of holding one ingredient of a secondary
HALF_TRADED = 0.2  # and of a specialty

# From hardness to a chance.
RISK_SCALE = 4.0  # divided by the takes left today
CROWDING = 0.6  # the risk when every take left must be a hit
TOMORROW_RISK_SCALE = 0.7

# What a potion in stock is worth, by tier.
PRIMARY_STOCK = 0.1
SECONDARY_STOCK = 0.15
SPECIALTY_STOCK = 0.15

# The bonuses that an animal prepares for the days to come.
FIRST_IN_BIOME = 0.7  # the set bonus that a biome's first animal prepares
WEAKEST_BIOME = 0.9  # the biome bonus that an animal in a weakest biome prepares
OTHER_BIOME = 0.3

# How much more an ability must gain to be spent, for each further day to come.
ABILITY_PRICE_A_DAY = 0.5

# Choosing cards.
HAND_COUNTS = 0.6  # how far the hand's extracts and experiments are counted as won
NEXT_DAY_COUNTS = 0.5
BLIND_PRICE = 4.3  # the size and hardness of an unseen card

# Co-op.
URGENT_WORTH = 10.0
RESCUE_WORTH = 10.0
SICK_WORTH = 1.0
TIMELY_WORTH = 4.0  # a SICK animal whose slot then needs one healing fewer before the end
COOP_EXTRACT = 2.0
COOP_TOMORROW = 0.2
COOP_ABILITY_PRICE = 5.0
TEAM_MATES_SHARE = 0.3  # of a card's worth, when it is another's job
SICK_NEED = 0.2  # how much a SICK animal draws visitors, beside an URGENT one
VISITOR_SUPPLY = 5.0  # the potions that one visitor takes off a biome's need
LOAD_PRICE = 0.3
COOP_HARDNESS_PRICE = 2.0
COOP_EXTRACT_CARD = 1.0
SAME_BIOME_PRICE = 0.4
RANK_SIZE_OFFSET = 4.0  # the larger, the less size counts in choosing three goals
GIFT_PRICE = 3.3

# Solo challenges. `challenge_weights` has the weights that differ from one to another.
WIN_WORTH = 60.0  # of the cards that meet the challenge on the last day
LAST_HAND_COUNTS = 0.5  # at the last refresh, how far a card is judged by the hand that it makes
BALANCE_SLOPE = 1.5  # how fast the biome bonus fades with a biome's lead over the weakest
MOST_BEHIND = 2.5  # the pace still needed, against an even one, beyond which urgency stops growing
LEAST_URGENCY = 0.1
ANIMAL_IN_HAND = 0.9  # what an animal not yet healed adds to its biome's expected animals
ANIMAL_IN_FIELD = 0.6
CARDS_SEEN_A_DAY = 4.0
ENOUGH_OF_A_KIND = 0.1  # the share of cards with extracts, and of experiments, to build a game on
