/// The baseline for the automaton's benchmarks: one word a cell, marched cell by cell with brick flags.
#ifndef KILN_BENCH_AUTOMATON_PLAIN_H
#define KILN_BENCH_AUTOMATON_PLAIN_H

#include "bench/shaders/plain_automaton.h"
#include "scene/automaton.h"

/// Follows an automaton with one Moore rule and no wrap, whose grid is a multiple of 32.
typedef struct plain_automaton {
    kiln_automaton *original;
    gpu_buffer parts[2][2], flags, tallies;
    plain_parameters pass;
} plain_automaton;

/// Destroy it even if this fails.
kiln_status plain_init(plain_automaton *plain, kiln_automaton *original);
void plain_destroy(plain_automaton *plain);

/// Copies the original's cells.
kiln_status plain_import(plain_automaton *plain);

/// Runs generations, and then flags the bricks.
kiln_status plain_step(plain_automaton *plain, int generations);

/// Uses the original's parameters and its latest tables.
kiln_status plain_march(const plain_automaton *plain, const viewpoint *from, gpu_address target);

/// Shares of the cube.
typedef struct activity {
    double occupied, newborn;
} activity;

/// Fails unless every state, and every live cell's age, is the original's.
kiln_status plain_compare(plain_automaton *plain, activity *found);

#endif
