#pragma once

// What <windows.h> and Qt define. The standard library comes first, because libstdc++ would
// undefine `min` and `max`, or fail on them.

#include <bits/stdc++.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define near
#define far
#define emit
#define signals public
#define slots
