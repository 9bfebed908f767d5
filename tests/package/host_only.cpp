#include "from_cpp.hpp"

int main() { return solves_from_cpp() ? 0 : 1; }
