float halves(int whole)
{
    return whole / 2;
}
// A second try.
