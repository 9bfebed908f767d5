#pragma once

#include <vector>

inline constexpr int side = 150;

/// Products of row and column numbers. Pairing them in opposite orders is the only optimum.
std::vector<float> products();
bool is_reversal(const std::vector<int>& col_of_row);

bool solves_from_cpp();
