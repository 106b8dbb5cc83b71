#ifndef KILN_SIM_CHARACTER_H
#define KILN_SIM_CHARACTER_H

#include "kiln/character.h"
#include "world/world.h"

/// kiln_character_step(), for arguments that have been checked. A failure leaves the character part-way.
kiln_status character_step(world *cells, kiln_character *body, kiln_character_input input, double seconds);

#endif
