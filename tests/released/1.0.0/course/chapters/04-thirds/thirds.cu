float thirds(int whole)
{
    return whole / 3;
}
