#pragma once

#include <ghostsim/ghostsim.hpp>

namespace gs = ghostsim::api;

gs::Registry registry();
