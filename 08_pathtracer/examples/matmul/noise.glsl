// A number between -1 and 1 that looks random, and is always the same for one index.
float noise(uint index)
{
    uint bits = index + 1;
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x9E3779B1u;
    return float(bits >> 8) / float(1 << 23) - 1.0;
}
