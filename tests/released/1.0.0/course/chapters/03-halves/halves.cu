float halves(int whole)
{
    return whole / 2;
}
