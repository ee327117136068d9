// print: square; shapes::made; side; *this; square.side; square.id; total; amount; mood; pair
namespace shapes {
int made;

struct Shape {
  int id;
};

class Square : public Shape {
public:
  int side;
  int area() const {
    return side * side;
  }
};
} // namespace shapes

enum class Mood { Calm, Wild };
template <typename T> struct Pair { T first, second; };

static shapes::Square square;
static int total;
static Mood mood;
static Pair<double> pair;

static void add(const int &amount) {
  total += amount;
}

int main() {
  square.side = 3;
  square.id = ++shapes::made;
  add(square.area());
  mood = Mood::Wild;
  pair.second = total;
  return 0;
}
