// print: state; code; score
static int state, score;

static int classify(int code) {
  switch (code) {
  case 0:
    score += 1;
  case 1:
    score += 10;
    break;
  case 5:
    return -1;
  default:
    score = 0;
  }
  return score;
}

int main(void) {
  state = classify(0);
  state = classify(5);
  state = classify(9);
again:
  score++;
  if (score < 2 &&
      state == 0)
    goto again;
  return 0;
}
